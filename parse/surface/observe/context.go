package observe

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// declaration observes a function that may be wanted for its name.
func (o *observer) declaration(s index.Def) {
	if decl := s.Decl(); decl.Kind == ir.Function && decl.IsNode() && o.watcher.WantsDeclaration(o.language, s.Name()) {
		d := o.newDraft(Declared, s.Name(), place{s, decl.Span})
		d.Decorated = new(declaredThing(d, s))
		defer o.deepen(d)()
		o.describeContext(d, term{}, s)
		o.found.drafts = append(o.found.drafts, *d)
		o.cut, o.steps, o.described = 0, 0, 0 // they are declared types, which no bound cuts
	}
}

// describeContext sets the Context of a use, which is a call unless it has no term. It is in, or else decorates, a declaration.
func (o *observer) describeContext(d *draft, call term, in index.Def) {
	if d.Decorated != nil && in.Decl().Kind == ir.Function {
		d.Context.Parameters = o.describeParameters(d, in)
	}
	if o.deep {
		o.describeSurroundings(d, call, in)
	}
	if call.File == nil {
		return
	}
	callee := call.File.Exprs[call.File.Plain(call.expr().X())]
	for callee.Kind == ir.Apply {
		callee = call.File.Exprs[call.File.Plain(callee.X())]
	}
	switch callee.Kind {
	case ir.Member, ir.Path:
		d.Context.Receiver = o.describeReceiver(d, call.part(callee.X()), 0)
		if len(d.Context.Receiver) == 1 && d.Context.Receiver[0].Kind == OutsideThing {
			if held := o.Objects(call.part(callee.X()).Expr, resolve.Items).Items; len(held) == 1 && held[0].Identity == 0 {
				d.Context.Surroundings = append(d.Context.Surroundings, Arg{Name: HeldPlace, Things: []Thing{{Kind: InstanceThing, Node: d.node(held[0].Def), Exact: true}}})
			}
		}
	case ir.Name: // in a method, `emit("done")` may be `this.emit("done")`
		if _, class := call.File.Enclosing(ir.ScopeID(callee.B)); class != 0 && call.File.Rules.ImplicitSelf {
			d.Context.Receiver = []Thing{{Kind: InstanceThing, Node: d.node(index.Def{File: call.File, ID: class})}}
		}
	}
}

// describeReceiver says what a receiver is. A name that a decorator wraps stands for its function.
//
//	send_receipt.delay(order)
func (o *observer) describeReceiver(d *draft, t term, depth int) (things []Thing) {
	for _, s := range o.Denotes(t.Expr).Items {
		if _, isVariable := s.Bind(); !isVariable && s.Def.Decl().IsNode() && !s.Def.Decl().Is(ir.Getter) {
			things = append(things, declaredThing(d, s.Def))
		}
	}
	if things == nil {
		return o.describeTerm(d, t, depth)
	}
	return things
}

func (o *observer) describeParameters(d *draft, fn index.Def) (types []Arg) {
	f := fn.File
	for _, p := range f.ParamsOf(fn.ID) {
		if p.Flags&ir.Receiver != 0 {
			continue
		}
		var declared Arg
		if entries := index.InScope(f.Named(p.Name), fn.Decl().Body); p.Type != 0 && len(entries) > 0 {
			for _, v := range o.TypeOf(index.Expr{File: f, ID: f.AllBinds[entries[0].Bind].Value}).Items {
				if !v.Inferred && v.Identity == 0 && !v.Callable {
					declared.Things = append(declared.Things, o.describe(d, v, maxDepth))
				}
			}
		}
		types = append(types, declared)
	}
	return types
}
