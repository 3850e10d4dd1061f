package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// observation is an ir.Observation whose nodes are positions in syms.
type observation struct {
	ir.Observation
	syms []sym
	// use names the call. One that is observed under assumptions is not reported without them.
	use     uint64
	assumed bool
}

func (o *observation) node(s sym) int32 {
	o.syms = append(o.syms, s)
	return int32(len(o.syms) - 1)
}

// handler is a function literal that gets a node.
type handler struct {
	id    ir.DeclID
	label string
}

// interest returns what the watcher wants of a callee.
func (e *evaluator) interest(v *value) ir.Interest {
	if e.index.watcher == nil || !v.isOutside() {
		return 0
	}
	interest := e.index.watcher.Interest(e.pass.file.language.Key, e.nameOf(v))
	if interest&ir.Observed != 0 {
		interest |= ir.Known
	}
	return interest
}

// nameOf is qualifiedName, remembered.
func (e *evaluator) nameOf(v *value) string {
	if v.file == nil {
		return v.name
	}
	name, ok := e.names[v.sym]
	if !ok {
		name = v.externalName()
		e.names[v.sym] = name
	}
	return name
}

// tracks reports whether the values of v's type are followed one by one.
func (e *evaluator) tracks(v *value) bool {
	return v.identity != 0 || e.index.watcher != nil && v.isOutside() && e.index.watcher.Tracks(e.pass.file.language.Key, e.nameOf(v))
}

// watched returns what a callee is to the watcher. Constructing one of our classes
// counts as constructing the library's class that it extends, if that is Fresh.
func (e *evaluator) watched(callee *value) *value {
	if callee.is(constructs) {
		callee = callee.recv
	}
	if callee.kind == class && callee.isOurs() && e.index.watcher != nil && !callee.file.rules.UnitMembers {
		for _, a := range e.ancestry(callee.sym) {
			if e.interest(a)&ir.Fresh != 0 {
				return a
			}
		}
	}
	return callee
}

// identityOf returns the identity of what a library's callee gives.
func (e *evaluator) identityOf(callee *value, c call) ir.Identity {
	switch made := e.watched(callee); {
	case !made.isOutside():
		return 0
	case e.interest(made)&ir.Fresh != 0:
		return ir.Identity(exprKey(c.file, c.id))
	case callee.recv != nil && callee.recv.identity != 0:
		return callee.recv.identity
	}
	return callee.identity
}

// identified gives the results of a library's callee their identity.
func (e *evaluator) identified(results set, callee *value, c call) set {
	identity := e.identityOf(callee, c)
	if identity == 0 {
		return results
	}
	if len(results) == 0 {
		results = one(value{kind: foreign, name: e.nameOf(callee) + "()"})
	}
	return results.flatMap(func(v *value) set {
		if !v.isOutside() && callee.isOutside() || v.kind == typeParam {
			return set{v}
		}
		known := *v
		known.identity, known.flags = identity, v.flags&^loose
		return one(known)
	})
}

func (f *file) isTestCode(d ir.DeclID) bool { return f.nodes[f.nodeOf[d]].Flags&graph.Test != 0 }

// observeCall reports a call of a library, once for each row of a table that feeds
// it, or the calls to which a function of the repository forwards it.
func (e *evaluator) observeCall(callees set, c call, from ir.DeclID, span ir.Span) {
	if e.index.watcher == nil || c.file.isTestCode(from) {
		return
	}
	t := term{file: c.file, id: c.id}
	e.observe(callees, t, from, span, false)
	e.observeForwarded(t, from, span, 0)
	if callees.any(func(v *value) bool { return e.interest(v)&ir.Observed != 0 }) {
		for _, t.assumed = range e.rows(c) {
			e.observe(callees, t, from, span, false)
		}
	}
}

// observe reports a use of a library, if the watcher wants it. A use that is no call
// has no term.
func (e *evaluator) observe(callees set, t term, from ir.DeclID, span ir.Span, decorated bool) {
	f, c := e.pass.file, call{t.file, t.id}
	var o *observation
	var interest ir.Interest
	var lent set
	for _, v := range callees {
		v = e.watched(v)
		wanted := e.interest(v)
		// A group that a helper makes is one object, whoever asks for it.
		if wanted&^ir.Known == 0 || t.assumed != nil && wanted&ir.Fresh != 0 && wanted&ir.Handles == 0 {
			continue
		}
		if o == nil {
			o, interest = &observation{Observation: ir.Observation{Language: f.language.Key, Name: e.nameOf(v), Span: span}}, wanted
		}
		if v.recv != nil && v.recv.identity != 0 && !slices.Contains(o.Receivers, v.recv.identity) {
			o.Receivers = append(o.Receivers, v.recv.identity)
		}
		if c.file != nil && wanted&ir.Lends != 0 {
			lent = lent.union(e.identified(nil, v, c))
		}
	}
	if o == nil {
		return
	}
	o.Node = o.node(sym{f, from})
	if c.file != nil {
		e.identifyUse(o, t, interest)
	}
	for _, arg := range c.arguments() {
		o.Args = append(o.Args, e.describeArg(o, t.part(arg), 0))
		for _, fn := range e.eval(c.file, arg) {
			if fn.kind != function || fn.file.prelude || len(lent) == 0 {
				continue
			}
			if fn.file.rules.ImplicitReceivers && e.receiverOf(fn.sym) != nil {
				declared := e.receiverOf(fn.sym).filter(func(r *value) bool { return r.kind != flowing })
				e.send(value{kind: flowing, sym: fn.sym, index: receiverSlot}, callees.flatMap(func(v *value) set { return e.identified(declared, v, c) }))
			} else if len(fn.passedParameters()) > 0 {
				e.send(value{kind: flowing, sym: fn.sym, index: int32(fn.skippedParameters())}, lent)
			}
		}
	}
	if decorated {
		o.Decorated = &e.describe(o, e.declared(sym{f, from})[0], 0)[0]
	}
	if interest&ir.Handles != 0 {
		e.promote(o, o.Args, handlerLabel(o))
	}
	if interest&ir.Observed != 0 {
		e.found.observations = append(e.found.observations, *o)
	}
}

// identifyUse sets which call o is of, and the objects that it makes and is made on.
// Under assumptions a call makes an object of its own for each, as does a chain of calls.
func (e *evaluator) identifyUse(o *observation, t term, interest ir.Interest) {
	o.use, o.assumed = exprKey(t.file, t.id), t.assumed != nil
	if interest&ir.Fresh != 0 {
		o.Result = ir.Identity(o.use)
	}
	if t.assumed == nil {
		return
	}
	salt := uint64(0)
	for a := t.assumed; a != nil; a = a.is.assumed {
		for b := a; b != nil; b = b.outer {
			salt = mix(salt, exprKey(b.is.file, b.is.id))
		}
	}
	if o.Result != 0 {
		o.Result = ir.Identity(mix(o.use, salt))
	}
	for inner := t; inner.expr().Kind == ir.Call && t.file.Exprs[inner.expr().X()].Kind == ir.Member; {
		inner = e.followed(inner.part(t.file.Exprs[inner.expr().X()].X()), 0)
		i := slices.Index(o.Receivers, ir.Identity(exprKey(inner.file, inner.id)))
		if inner.file != t.file {
			break
		} else if i >= 0 && e.callees(call{inner.file, inner.id}).any(func(v *value) bool { return e.interest(v)&ir.Handles != 0 }) {
			o.Receivers[i] = ir.Identity(mix(uint64(o.Receivers[i]), salt))
		}
	}
}

func (e *evaluator) observeDecorators(s sym) {
	f := s.file
	if e.index.watcher == nil || f.isTestCode(s.id) {
		return
	}
	for _, id := range f.List(s.decl().Decorators) {
		t, callees := term{}, e.concrete(e.eval(f, id))
		if kind := f.Exprs[id].Kind; kind == ir.Call || kind == ir.New {
			t, callees = term{file: f, id: id}, e.callees(call{f, id})
		}
		if len(callees) == 0 {
			callees = one(value{kind: external, name: f.LastName(id)})
		}
		e.observe(callees, t, s.id, s.decl().Span, true)
	}
}

// observeExports reports the exported values that the watcher asks for.
func (e *evaluator) observeExports(f *file) {
	if e.index.watcher == nil || !f.rules.Reexports || f.isTestCode(0) {
		return
	}
	for _, en := range f.entries {
		if en.home != f.Exports {
			continue
		}
		b := &f.binds[en.bind]
		name := ir.ExportPrefix + f.Str(b.Name)
		if interest := e.index.watcher.Interest(f.language.Key, name); interest&ir.Observed != 0 {
			o := &observation{Observation: ir.Observation{Language: f.language.Key, Name: name, Span: f.Decls[0].Span}}
			o.Node = o.node(sym{file: f})
			o.Args = []ir.Arg{e.describeArg(o, term{file: f, id: b.Value}, 0)}
			if interest&ir.Handles != 0 {
				e.promote(o, o.Args, "<"+f.Str(b.Name)+">")
			}
			e.found.observations = append(e.found.observations, *o)
		}
	}
}

// handlerLabel names a function literal for the call that takes it, as in `<get /users>`.
func handlerLabel(o *observation) string {
	label := lastSegment(o.Name)
	for _, arg := range o.Args {
		if len(arg.Things) > 0 && arg.Things[0].Kind == ir.TextThing {
			label += " " + strings.Join(strings.Fields(strings.ReplaceAll(arg.Things[0].Text, ir.Hole, "…")), " ")
			break
		}
	}
	return "<" + label + ">"
}

// promote gives a node to each function literal among some arguments, unless a
// factory returns it: the factory's node holds its calls, and has a better name.
func (e *evaluator) promote(o *observation, args []ir.Arg, label string) {
	f := e.pass.file
	for _, arg := range args {
		for _, t := range arg.Things {
			if t.Kind == ir.ListThing {
				e.promote(o, t.Items, label)
			} else if s := o.syms[t.Node]; t.Kind == ir.FunctionThing && s.file == f && !s.decl().IsNode() && f.places[f.declared[s.id]].kind != inReturn {
				e.found.handlers = append(e.found.handlers, handler{s.id, label})
			}
		}
	}
}

// numbered returns the observation with the numbers that its nodes have in a graph.
func (o *observation) numbered(number func(sym) graph.NodeID) ir.Observation {
	node := func(i int32) int32 { return int32(number(o.syms[i])) }
	var args func([]ir.Arg) []ir.Arg
	thing := func(t ir.Thing) ir.Thing {
		t.Node, t.Items, t.Wrappers = node(t.Node), args(t.Items), slices.Clone(t.Wrappers)
		for i, wrapper := range t.Wrappers {
			t.Wrappers[i] = node(wrapper)
		}
		return t
	}
	args = func(list []ir.Arg) []ir.Arg {
		list = slices.Clone(list)
		for i := range list {
			list[i].Things = slices.Clone(list[i].Things)
			for j, t := range list[i].Things {
				list[i].Things[j] = thing(t)
			}
		}
		return list
	}
	out := o.Observation
	out.Node, out.Args = node(o.Node), args(o.Args)
	if o.Decorated != nil {
		out.Decorated = new(thing(*o.Decorated))
	}
	return out
}
