package ecmascript

import (
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Code that imports a component, or holds a reference to one in its markup, has a handle on it.
//
//	<Form ref="form" />  // form.value.clear()

// runsTemplate is the member of a handle that runs the component.
const runsTemplate = "<template>"

// handle returns that of the file's component.
func (l *lowerer) handle(root syntax.Node) ir.ExprID {
	c := l.component
	d := l.open(ir.Object, root, naming{flags: ir.Internal})
	l.Bind(ir.Link, runsTemplate, 0, l.Declared(c.function))
	if c.offered != 0 {
		l.Decl(d).Bases = l.List(l.Spread(c.offered))
	} else if c.Ref != "" && c.Exposes == "" {
		for _, name := range slices.Sorted(maps.Keys(l.exported)) {
			l.Bind(ir.Link, name, 0, l.Member(l.Declared(0), name))
		}
	}
	l.Leave()
	return l.Declared(d)
}

// bindRefs lets the scripts reach the components that the markup has named.
func (l *lowerer) bindRefs(root syntax.Node) {
	c := l.component
	if c.refs == nil {
		return
	}
	named := map[string]ir.ExprID{}
	d := l.open(ir.Object, root, naming{})
	for _, ref := range c.refs {
		named[ref.name] = ref.value
		l.Bind(ir.Link, strings.Clone(ref.name), 0, ref.value)
	}
	l.Leave()
	for i, b := range l.Binds {
		name := l.Spelling(b.Name)
		if l.lastOptions != 0 && b.Scope == l.Decl(l.lastOptions).Body && name == c.Refs {
			l.Binds[i].Value = l.Union(l.Declared(d), b.Value)
		}
		if x := l.Exprs[b.Value]; x.Kind == ir.Call && x.B != 0 && c.TakesRef != "" && l.calledName(x) == c.TakesRef {
			if key := l.Exprs[l.Builder.File.List(x.Items())[0]]; key.Kind == ir.String {
				name = l.Spelling(ir.Str(key.A))
			}
		}
		if held := named[name]; held != 0 && b.Kind == ir.Declare && l.isInSetUp(b.Scope) {
			if delete(named, name); c.Unwraps {
				held = l.boxed(root, held)
			}
			l.Binds[i].Type, l.Binds[i].Value = 0, l.Union(held, l.cast(b.Value, b.Type))
		}
	}
}

// isInSetUp reports whether a scope is the top one, or that of a function among the component's options.
func (l *lowerer) isInSetUp(scope ir.ScopeID) bool {
	d := l.Decl(l.Scopes[scope].Decl)
	return scope == 0 || l.lastOptions != 0 && d.Kind == ir.Function && d.Scope == l.Decl(l.lastOptions).Body && l.macros.Has(l.Spelling(d.Name), ir.TakesProps)
}

func (l *lowerer) calledName(call ir.Expr) string {
	callee := l.Exprs[l.Plain(call.X())]
	if callee.Kind == ir.Apply {
		callee = l.Exprs[l.Plain(callee.X())]
	}
	if callee.Kind != ir.Name {
		return ""
	}
	return l.Spelling(ir.Str(callee.A))
}

func (l *lowerer) boxed(root syntax.Node, x ir.ExprID) ir.ExprID {
	d := l.open(ir.Object, root, naming{flags: ir.Internal})
	l.Bind(ir.Declare, "value", 0, x)
	l.Leave()
	return l.Declared(d)
}

// render adds, to a call such as `mount(App, props)`, that of the template.
func (l *lowerer) render(n syntax.Node, args []ir.ExprID) {
	if first := n.Field("arguments").Child(0); first.Kind() == "identifier" && isCapitalised(first.Text()) {
		props := slices.Clone(args[1:min(2, len(args))])
		l.Site(ir.ImpliedSite, l.Call(l.Member(args[0], runsTemplate), props...), l.Between(calleeName(n.Field("function")), n))
	}
}
