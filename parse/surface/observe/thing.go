package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxDepth bounds the lists within lists, and the wrappers around wrappers, that are described.
const maxDepth = 8

func (o *observer) describeArg(d *draft, t term, depth int) Arg {
	arg := Arg{Things: o.describeTerm(d, t.part(t.File.Unnamed(t.ID)), depth)}
	if x := t.expr(); x.Kind == ir.Pair {
		if arg.Name = t.File.KeyText(x.X()); arg.Name == "" && o.deep {
			return o.describeEntry(d, t, arg, depth)
		}
	}
	return arg
}

// typeOf returns the values of a term. Its definition is asked only where assumptions may sharpen it.
func (o *observer) typeOf(t term) resolve.Answer[resolve.Type] {
	if t.assumed != nil {
		if defined := o.followed(t, 0); defined.Expr != t.Expr {
			if answer := o.TypeOf(defined.Expr); len(answer.Items) > 0 {
				return answer
			}
		}
	}
	return o.TypeOf(t.Expr)
}

// describeTerm says what a term is, by its form where its value says too little.
func (o *observer) describeTerm(d *draft, t term, depth int) []Thing {
	if depth > maxDepth {
		return nil
	}
	answer := o.typeOf(t)
	values := answer.Items
	if identified := filter(values, func(v resolve.Type) bool { return v.Identity != 0 }); len(identified) > 0 {
		o.cut |= answer.Cut
		return o.describeAll(d, identified, depth)
	}
	if texts, cut := o.texts(t, 0); slices.ContainsFunc(texts, parts.isKnown) {
		o.cut |= cut
		things := make([]Thing, len(texts))
		for i, text := range texts {
			things[i] = Thing{Kind: TextThing, Parts: text}
		}
		return things
	}
	if isMedley(values) {
		values = filter(values, func(v resolve.Type) bool { return v.Kind != resolve.ConstantType })
	}
	defined := o.followed(t, 0)
	if o.opens != nil {
		if list, ok := o.opened(d, defined, depth); ok {
			return []Thing{list}
		}
	}
	switch x := defined.expr(); x.Kind {
	case ir.Cast, ir.Await, ir.Spread:
		if things := o.describeTerm(d, defined.part(x.X()), depth+1); len(things) > 0 {
			return things
		}
	case ir.Scalar:
		return []Thing{{Kind: OutsideThing, Name: defined.File.Str(ir.Str(x.B))}}
	case ir.Tuple:
		return []Thing{o.describeItems(d, defined, depth)}
	case ir.Literal:
		if !slices.ContainsFunc(values, isLiteral) { // its variable is declared with a library's type
			return []Thing{o.describeItems(d, defined, depth)}
		}
	case ir.New:
		if slices.ContainsFunc(values, func(v resolve.Type) bool { return v.Kind == resolve.OutsideType && v.Name == t.File.Rules.Sequence }) {
			return []Thing{o.describeItems(d, defined, depth)}
		}
	case ir.Call:
		if things := o.describeCall(d, defined, values, depth); len(things) > 0 {
			return things
		}
	}
	if slices.ContainsFunc(values, func(v resolve.Type) bool { return v.Kind == resolve.FunctionType }) {
		o.cut |= answer.Cut
	}
	return o.describeAll(d, values, depth)
}

func filter[T resolve.Type | resolve.Callee](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// describeCall sees through a call to the function, the class or the router that it stands for:
//
//	app.get("/a", logged(auth(handler)))  // handler, with two wrappers
//	path("a/", Users.as_view())           // Users
//	app.get("/a", makeHandler(db))        // makeHandler, if what it returns is not known
func (o *observer) describeCall(d *draft, t term, results []resolve.Type, depth int) []Thing {
	var ours []resolve.Type
	var outer []string
	for _, callee := range o.Callees(t.Expr).Items {
		if callee.Library != "" {
			outer = append(outer, callee.Library)
		}
		if callee.Library != "" && len(t.arguments()) > 0 && o.watcher.Injects(o.language, callee.Library) {
			return o.describeArg(d, t.part(t.arguments()[0]), depth+1).Things
		}
		if callee.Kind == resolve.FunctionType && !callee.Constructs && callee.Def.Decl().IsNode() {
			ours = append(ours, callee.Type)
		}
	}
	things := o.wrapped(d, t, len(ours) > 0, depth)
	if len(things) == 0 && len(ours) == 1 { // it may return a wrapped router
		if result, ok := soleResult(ours[0].Def); ok {
			routers := slices.DeleteFunc(o.describeTerm(d, result, depth+1), func(t Thing) bool {
				return t.Kind != OutsideThing || t.Identity == 0
			})
			if len(routers) > 0 {
				return routers
			}
		}
	}
	for i := range things {
		things[i].Outer = append(things[i].Outer, outer...)
		for _, wrapper := range ours {
			things[i].Wrappers = append(things[i].Wrappers, d.node(wrapper.Def))
		}
	}
	switch callee := t.File.Exprs[t.File.Plain(t.expr().X())]; {
	case len(things) > 0:
		return things
	case len(ours) == 0 && callee.Kind == ir.Member:
		return o.describeAll(d, filter(o.TypeOf(t.part(callee.X()).Expr).Items, func(v resolve.Type) bool {
			return v.Kind == resolve.ClassType || v.Kind == resolve.FunctionType && !v.Def.Decl().Is(ir.Anonymous)
		}), depth)
	case slices.ContainsFunc(results, isParticular):
		return nil
	}
	return o.describeAll(d, ours, depth)
}

// isParticular reports whether a call's result says more than the function that gave it.
func isParticular(v resolve.Type) bool {
	if v.Kind == resolve.InstanceType || v.Kind == resolve.ClassType {
		kind := v.Def.Decl().Kind
		return kind != ir.Interface && kind != ir.Trait && kind != ir.Object && !v.Callable
	}
	return v.Kind == resolve.FunctionType || v.Origin.File != nil
}

// wrapped returns the handlers or routers in the last argument of a call that has any.
func (o *observer) wrapped(d *draft, call term, isOurs bool, depth int) []Thing {
	for _, arg := range slices.Backward(call.arguments()) {
		isCall, cut := o.followed(call.part(arg), 0).expr().Kind == ir.Call, o.cut
		things := slices.DeleteFunc(o.describeArg(d, call.part(arg), depth+1).Things, func(t Thing) bool {
			switch t.Kind {
			case FunctionThing:
				return o.isPlainCallback(d.defs[t.Node])
			case OutsideThing: // a router is wrapped, unless it is the one being added to
				return t.Identity == 0 || slices.Contains(d.Receivers, t.Identity) || len(call.arguments()) > 1 && isOurs
			}
			return t.Kind != ClassThing || !isCall
		})
		if len(things) > 0 {
			return things
		}
		o.cut = cut
	}
	return nil
}

// judgeAnswering sets the Answers of the last argument of a use that MayAnswer.
func (o *observer) judgeAnswering(d *draft) {
	if len(d.Args) < 2 || !o.watcher.MayAnswer(o.language, d.Name) {
		return
	}
	things := d.Args[len(d.Args)-1].Things
	for i, t := range things {
		fn := d.defs[t.Node]
		if t.Kind != FunctionThing {
			continue
		}
		params := fn.File.ParamsOf(fn.ID)
		if _, second := parameterNames(fn); framework.ResponseNames.Has(second) && mentions(fn, params[1].Name) {
			if things[i].Answers = Always; len(params) > 2 && mentions(fn, params[2].Name) {
				things[i].Answers = Sometimes
			}
		}
	}
}

// mentions reports whether the code of a function has a name.
func mentions(fn index.Def, name ir.Str) bool {
	f, code := fn.File, fn.Decl().Code
	return slices.ContainsFunc(f.Exprs[f.Stmts[code.Start].At:f.Stmts[code.End].At], func(x ir.Expr) bool { return x.Kind == ir.Name && ir.Str(x.A) == name })
}

// isPlainCallback reports whether a function cannot be a handler, since it is declared to take
// only strings and numbers: `auth(func(name string) bool { … })`.
func (o *observer) isPlainCallback(fn index.Def) bool {
	f, params := fn.File, fn.File.ParamsOf(fn.ID)
	return len(params) > 0 && o.watcher.HandlersTakeRequests(f.Language.CodeKey()) && !slices.ContainsFunc(params, func(p ir.Param) bool {
		return f.LastName(p.Type) != f.Rules.String && f.LastName(p.Type) != f.Rules.Integer
	})
}

func (o *observer) describeAll(d *draft, values []resolve.Type, depth int) (things []Thing) {
	for _, v := range values {
		if depth > maxDepth || v.Kind == resolve.SignatureType {
			continue
		}
		if t := o.describe(d, v, depth); t.Identity == 0 || !slices.ContainsFunc(things, func(seen Thing) bool { return seen.Identity == t.Identity }) {
			things = append(things, t)
		}
	}
	return things
}

func (o *observer) describe(d *draft, v resolve.Type, depth int) Thing {
	switch {
	case v.Kind == resolve.ConstantType:
		return Thing{Kind: TextThing, Parts: parts{v.Name}}
	case v.Kind == resolve.TupleType:
		t := Thing{Kind: ListThing}
		for _, item := range v.Items {
			t.Items = append(t.Items, Arg{Things: o.describeAll(d, item, depth+1)})
		}
		return t
	case v.Identity == 0 && isLiteral(v):
		return o.describeItems(d, term{Expr: v.Origin}, depth)
	case v.Kind == resolve.OutsideType || v.Identity != 0:
		t := Thing{Kind: OutsideThing, Name: v.Name, Identity: v.Identity}
		if t.Derived = v.Kind == resolve.InstanceType && v.Def.Decl().IsNode() && !v.Def.File.Prelude; t.Derived {
			t.Node = d.node(v.Def)
		}
		return t
	case v.Kind == resolve.ModuleType:
		return Thing{Kind: ModuleThing, Node: d.node(v.Def)}
	case v.Def.Decl().Kind == ir.Object:
		return o.describeRecord(d, v.Def, depth)
	case v.Kind == resolve.InstanceType:
		return Thing{Kind: InstanceThing, Node: d.node(v.Def), Exact: v.Exact}
	}
	return declaredThing(d, v.Def)
}

// declaredThing describes a function, a class or a module.
func declaredThing(d *draft, s index.Def) Thing {
	t := Thing{Kind: ClassThing, Node: d.node(s), Identity: value.Identity(s.Key())}
	if kind := s.Decl().Kind; kind == ir.Function || kind == ir.Variant {
		t.Kind = FunctionThing
	} else if kind == ir.Module || s.ReopensNamespace() {
		t.Kind, t.Identity = ModuleThing, 0
	}
	return t
}

func (o *observer) describeRecord(d *draft, object index.Def, depth int) Thing {
	t, f := Thing{Kind: ListThing}, object.File
	members := index.InScope(f.Members, object.Decl().Body)
	if !o.spend(len(members)) {
		return t
	}
	for _, en := range members {
		b := &f.AllBinds[en.Bind]
		t.Items = append(t.Items, Arg{Name: f.Str(b.Name), Things: o.describeTerm(d, plainTerm(f, b.Value), depth+1)})
	}
	return t
}

func (o *observer) describeItems(d *draft, list term, depth int) Thing {
	t := Thing{Kind: ListThing}
	if items := o.bounded(list.arguments()); o.spend(len(items)) {
		for _, item := range items {
			t.Items = append(t.Items, o.describeArg(d, list.part(item), depth+1))
		}
	}
	return t
}

// maxDescribed bounds the items that are described for one use, since a list may hold another
// many times over.
const maxDescribed = 50_000

// spend reports whether that many more items may be described.
func (o *observer) spend(items int) bool {
	if o.described += items; o.described > maxDescribed {
		o.cut |= value.TooMuchWork
	}
	return o.described <= maxDescribed
}
