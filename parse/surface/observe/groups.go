package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

func siteAt(f *index.File, span ir.Span) value.Identity {
	return value.Identity(index.Mix(f.Hash, uint64(span.Line)<<32|uint64(span.Col)))
}

// enclose sets what runs within the function of a use that Encloses. That function is then no argument.
//
//	m.Group("/api", func() { m.Get("/ping", ping); users.Register(m) })
func (o *observer) enclose(d *draft) {
	if !o.watcher.Encloses(o.language, d.Name) {
		return
	}
	isFunction := func(t Thing) bool { return t.Kind == FunctionThing }
	first := slices.IndexFunc(d.Args, func(a Arg) bool { return slices.ContainsFunc(a.Things, isFunction) })
	if first < 0 {
		return
	}
	var queue []index.Def
	for _, t := range d.Args[first].Things {
		if isFunction(t) {
			queue = append(queue, d.defs[t.Node])
		}
	}
	d.Args[first].Things = nil
	for next := 0; next < len(queue); next++ {
		fn := queue[next]
		for _, s := range fn.File.SitesIn(fn.ID) {
			if s.Kind != ir.CallSite || fn.File.Scopes[s.Scope].Decl != fn.ID {
				continue
			}
			d.Enclosed = append(d.Enclosed, siteAt(fn.File, s.Span))
			for _, callee := range o.Callees(index.Expr{File: fn.File, ID: s.Expr}).Items {
				switch {
				case callee.Kind != resolve.FunctionType || callee.Def.File.Prelude || !o.mayRegister(callee.Def, plainTerm(fn.File, s.Expr)) || slices.Contains(queue, callee.Def):
				case len(queue) == maxForwardedCalls:
					o.cut |= value.TooMuchWork
				default:
					queue = append(queue, callee.Def)
				}
			}
		}
	}
}

// mayRegister reports whether a called function may have a router: unlike a handler's factory it returns nothing, or it is given one.
func (o *observer) mayRegister(fn index.Def, call term) bool {
	return fn.Decl().Type == 0 || slices.ContainsFunc(call.arguments(), func(arg ir.ExprID) bool {
		return slices.ContainsFunc(o.TypeOf(call.part(arg).Expr).Items, func(v resolve.Type) bool { return v.Identity != 0 })
	})
}
