package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Bounds on what an observation says of one argument.
const (
	maxThingDepth = 6
	maxTexts      = 8
)

func (e *evaluator) describeArg(o *observation, t term, depth int) ir.Arg {
	arg := ir.Arg{Things: e.describeTerm(o, t.part(t.file.unnamed(t.id)), depth)}
	if x := t.expr(); x.Kind == ir.Pair {
		arg.Name = t.file.keyText(x.X())
	}
	return arg
}

// valuesOf evaluates a term. Its definition is asked only where assumptions may sharpen it.
func (e *evaluator) valuesOf(t term) set {
	if t.assumed != nil {
		if defined := e.followed(t, 0); defined.id != t.id || defined.file != t.file {
			if values := e.concrete(e.eval(defined.file, defined.id)); len(values) > 0 {
				return values
			}
		}
	}
	return e.concrete(e.eval(t.file, t.id))
}

// describeTerm says what a term is, by its form where its value says too little.
func (e *evaluator) describeTerm(o *observation, t term, depth int) []ir.Thing {
	if depth > maxThingDepth {
		return nil
	}
	values := e.valuesOf(t)
	if identified := values.filter(func(v *value) bool { return v.identity != 0 }); len(identified) > 0 {
		return e.describeAll(o, identified, depth)
	}
	if texts := e.texts(t, 0); slices.ContainsFunc(texts, func(text string) bool { return text != ir.Hole && (text == "" || strings.Trim(text, ir.Hole) != "") }) {
		things := make([]ir.Thing, len(texts))
		for i, text := range texts {
			things[i] = ir.Thing{Kind: ir.TextThing, Text: text}
		}
		return things
	}
	defined := e.followed(t, 0)
	switch x := defined.expr(); x.Kind {
	case ir.Cast, ir.Await, ir.Spread, ir.Unary:
		if things := e.describeTerm(o, defined.part(x.X()), depth+1); len(things) > 0 {
			return things
		}
	case ir.Tuple:
		return []ir.Thing{e.describeItems(o, defined, depth)}
	case ir.New:
		if values.any(func(v *value) bool { return v.isBuiltin(t.file.rules.Sequence) }) {
			return []ir.Thing{e.describeItems(o, defined, depth)}
		}
	case ir.Call:
		if things := e.describeCall(o, defined, values, depth); len(things) > 0 {
			return things
		}
	}
	return e.describeAll(o, values, depth)
}

// describeCall sees through a call to the function or the class that it stands for.
func (e *evaluator) describeCall(o *observation, t term, results set, depth int) []ir.Thing {
	f, c := t.file, call{t.file, t.id}
	ours := e.callees(c).filter(func(v *value) bool {
		return v.kind == function && !v.is(constructs) && !v.file.prelude && v.implementation().decl().IsNode()
	})
	var things []ir.Thing
	for _, arg := range slices.Backward(c.arguments()) {
		isCall := e.followed(t.part(arg), 0).expr().Kind == ir.Call
		things = slices.DeleteFunc(e.describeArg(o, t.part(arg), depth+1).Things, func(t ir.Thing) bool {
			switch t.Kind {
			case ir.FunctionThing:
				return e.isPlainCallback(o.syms[t.Node])
			case ir.OutsideThing: // a router is wrapped, unless it is the one being added to
				return t.Identity == 0 || slices.Contains(o.Receivers, t.Identity) || len(c.arguments()) > 1 && len(ours) > 0
			}
			return t.Kind != ir.ClassThing || !isCall
		})
		if len(things) > 0 {
			break
		}
	}
	if len(things) == 0 && len(ours) == 1 { // it may return a wrapped router
		if returns := ours[0].file.ReturnsOf(ours[0].id); len(returns) == 1 {
			things = slices.DeleteFunc(e.describeTerm(o, term{file: ours[0].file, id: returns[0].Value}, depth+1), func(t ir.Thing) bool {
				return t.Kind != ir.OutsideThing || t.Identity == 0
			})
			if len(things) > 0 {
				return things
			}
		}
	}
	for i := range things {
		for _, wrapper := range ours {
			things[i].Wrappers = append(things[i].Wrappers, o.node(wrapper.implementation()))
		}
	}
	x := f.Exprs[f.Plain(c.expr().X())]
	switch {
	case len(things) > 0:
		return things
	case len(ours) == 0 && x.Kind == ir.Member:
		return e.describeAll(o, e.concrete(e.eval(f, x.X())).filter(func(v *value) bool {
			return v.kind == class && v.isOurs() || isNamedFunction(v) && !v.file.prelude
		}), depth)
	case results.any(func(v *value) bool {
		return v.kind == function && !v.isSignature() || v.isOurs() && !v.isContract() && e.signature(v) == nil || v.origin.file != nil
	}):
		return nil
	}
	return e.describeAll(o, ours, depth)
}

// isPlainCallback reports whether a function is declared to take only strings and
// numbers, as no handler does.
func (e *evaluator) isPlainCallback(fn sym) bool {
	params, rules := fn.file.ParamsOf(fn.id), fn.file.rules
	return len(params) > 0 && rules.ClosedLibraries && !slices.ContainsFunc(params, func(p ir.Param) bool {
		return !e.typeOf(fn.file, p.Type).any(func(t *value) bool { return t.isBuiltin(rules.String) || t.isBuiltin(rules.Integer) })
	})
}

func (e *evaluator) describeAll(o *observation, values set, depth int) []ir.Thing {
	var things []ir.Thing
	for _, v := range values {
		for _, t := range e.describe(o, v, depth) {
			if t.Identity == 0 || !slices.ContainsFunc(things, func(seen ir.Thing) bool { return seen.Identity == t.Identity }) {
				things = append(things, t)
			}
		}
	}
	return things
}

func (e *evaluator) describe(o *observation, v *value, depth int) []ir.Thing {
	t := ir.Thing{Identity: v.identity}
	switch {
	case depth > maxThingDepth || v.isSignature():
		return nil
	case v.kind == constant:
		t.Kind, t.Text = ir.TextThing, v.name
	case v.kind == tuple:
		t.Kind = ir.ListThing
		for _, item := range v.args {
			t.Items = append(t.Items, ir.Arg{Things: e.describeAll(o, e.concrete(item), depth+1)})
		}
	case v.identity == 0 && v.origin.file != nil && v.origin.file.Exprs[v.origin.expr].Kind == ir.Literal:
		t = e.describeItems(o, term{file: v.origin.file, id: v.origin.expr}, depth)
	case v.isOutside() || v.identity != 0:
		t.Kind, t.Text = ir.OutsideThing, e.nameOf(v)
	case v.kind == module:
		owners := e.owners(v)
		if len(owners) == 0 {
			return nil
		}
		t.Kind, t.Node = ir.ModuleThing, o.node(owners[0])
	case v.decl().Kind == ir.Object:
		t.Kind = ir.ListThing
		members := inScope(v.file.members, v.decl().Body)
		for _, en := range members[:min(len(members), maxItems)] {
			b := &v.file.binds[en.bind]
			t.Items = append(t.Items, ir.Arg{Name: v.file.Str(b.Name), Things: e.describeTerm(o, term{file: v.file, id: b.Value}, depth+1)})
		}
	case v.kind == instance:
		t.Kind, t.Node = ir.InstanceThing, o.node(v.sym)
	default:
		t.Kind, t.Node, t.Identity = ir.FunctionThing, o.node(v.implementation()), ir.Identity(v.implementation().key())
		if v.kind == class {
			t.Kind = ir.ClassThing
		}
	}
	return []ir.Thing{t}
}

func (e *evaluator) describeItems(o *observation, list term, depth int) ir.Thing {
	t := ir.Thing{Kind: ir.ListThing}
	items := list.file.List(list.expr().Items())
	for _, item := range items[:min(len(items), maxItems)] {
		t.Items = append(t.Items, e.describeArg(o, list.part(item), depth+1))
	}
	return t
}

// texts returns the strings that a term may be, with a Hole for each part that is not constant.
func (e *evaluator) texts(t term, depth int) []string {
	values := e.valuesOf(t)
	if len(values) > 0 && len(values) <= maxTexts && !values.any(func(v *value) bool { return v.kind != constant || depth > 0 && v.is(inferred) && len(values) > 1 }) {
		texts := make([]string, len(values))
		for i, v := range values {
			texts[i] = v.name
		}
		return texts
	}
	var texts []string
	t = e.followed(t, 0)
	switch f, x := t.file, t.expr(); {
	case depth > 4*maxThingDepth:
	case e.initialiser(t).id != 0:
		return e.texts(e.initialiser(t), depth+maxThingDepth)
	case x.Kind == ir.Name: // assigned more than once
		entries := f.entriesOf(x)
		if len(entries) == 0 {
			break
		}
		u := use{scope: ir.ScopeID(x.B), at: t.id}
		for _, i := range e.reaching(e.variableAt(f, entries, u, valueSpace), u) {
			if b := &f.binds[i]; b.Kind == ir.Parameter || b.At > t.id && f.Scopes[b.Scope].Decl == f.Scopes[u.scope].Decl {
				texts = append(texts, ir.Hole)
			} else {
				texts = append(texts, e.texts(t.part(b.Value), depth+maxThingDepth)...)
			}
		}
		texts = slices.Compact(texts[:min(len(texts), maxTexts)])
	case x.Kind == ir.Binary && x.Op == ir.Add || x.Kind == ir.Text:
		parts := []ir.ExprID{x.X(), x.Y()}
		if x.Kind == ir.Text {
			parts = f.List(x.Items())
		}
		texts = []string{""}
		for _, part := range parts {
			before := texts
			texts = nil
			right := e.texts(t.part(part), depth+1)
			for _, left := range before {
				for _, r := range right[:min(len(right), max(1, maxTexts-len(texts)))] {
					texts = append(texts, left+r)
				}
			}
		}
	case (x.Kind == ir.Call || x.Kind == ir.New) && slices.Contains(f.rules.Formatters, f.LastName(x.X())):
		parts := f.List(x.Items())
		if callee := f.Exprs[x.X()]; callee.Kind == ir.Member && f.keyText(callee.X()) != "" {
			parts = append([]ir.ExprID{callee.X()}, parts...)
		}
		if len(parts) > 0 {
			texts = []string{e.formatted(t, parts, depth)}
		}
	}
	if len(texts) == 0 {
		return []string{ir.Hole}
	}
	return texts
}

// initialiser returns the one value that a field, or a variable of another module, is given.
func (e *evaluator) initialiser(t term) term {
	if kind := t.expr().Kind; kind != ir.Member && kind != ir.Name {
		return term{}
	}
	for _, v := range e.eval(t.file, t.id) {
		if v.kind == flowing && v.index == fieldSlot {
			given := slices.DeleteFunc(slices.Clone(v.file.bound(v.decl().Body, v.name)), func(en entry) bool { return v.file.binds[en.bind].Value == 0 })
			if len(given) == 1 {
				return term{file: v.file, id: v.file.binds[given[0].bind].Value}
			}
		}
	}
	return term{}
}

// formatted fills the `%s` and `{}` of a format, which is the first of parts, from the rest.
func (e *evaluator) formatted(t term, parts []ir.ExprID, depth int) string {
	format, args := e.texts(t.part(parts[0]), depth+1)[0], parts[1:]
	var out strings.Builder
	for {
		start := strings.IndexAny(format, "%{")
		if start < 0 {
			return out.String() + format
		}
		length := strings.IndexFunc(format[start+1:], func(r rune) bool {
			return r == '}' || format[start] == '%' && (r >= 'a' && r <= 'z' || r == '%')
		})
		if length < 0 {
			return out.String() + format
		}
		out.WriteString(format[:start])
		if positional := format[start] == '%' || length == 0; positional && len(args) > 0 {
			out.WriteString(e.texts(t.part(args[0]), depth+1)[0])
			args = args[1:]
		} else {
			out.WriteString(ir.Hole)
		}
		format = format[start+length+2:]
	}
}
