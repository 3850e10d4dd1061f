package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxForwarding bounds the functions that hand a path on, one to the next.
const maxForwarding = 6

// forwarded observes, for one call that passes a path, the uses of libraries to which its
// callee hands its parameters on:
//
//	func add(path string, h http.HandlerFunc) { mux.HandleFunc(path, h) }
//	add("/a", a) // observed here, as mux.HandleFunc("/a", a)
func (o *observer) forwarded(t term, at place, depth int) {
	if o.inTests && depth == 0 && !o.mayPassURL(t) || !o.inTests && !o.passesPath(t) {
		return
	}
	for _, fn := range o.Callees(t.Expr).Items {
		if fn.Kind != resolve.FunctionType || fn.Constructs || t.isWithin(fn.Def) || o.inTests && !fn.Def.IsTest() {
			continue
		}
		onward := o.forwarderOf(fn.Def)
		if depth == maxForwarding && len(onward.calls) > 0 {
			o.cut |= value.TooDeep
			return
		}
		var assumed *assumption
		for _, arg := range fn.Arguments { // of several for one parameter, the last is the handler
			if parameter, ok := onward.parameters[arg.Parameter]; ok {
				assumed = &assumption{index.Expr{File: fn.Def.File, ID: parameter}, t.part(t.File.Unnamed(arg.Expr)), assumed}
			}
		}
		for _, id := range onward.calls {
			if o.steps++; o.steps > maxForwardedCalls {
				o.cut |= value.TooMuchWork
				return
			}
			inner := term{index.Expr{File: fn.Def.File, ID: id}, assumed}
			o.use(o.Callees(inner.Expr).Items, inner, at, false)
			o.forwarded(inner, at, depth+1)
		}
	}
}

// maxForwardedCalls bounds the calls that are looked at for one site.
const maxForwardedCalls = 1000

// isWithin reports whether t is read on the way from a call of fn, which then calls itself.
func (t term) isWithin(fn index.Def) bool {
	for a := t.assumed; a != nil; a = a.is.assumed {
		if x := a.subject.File.Exprs[a.subject.ID]; a.subject.File == fn.File && x.Kind == ir.Argument && ir.DeclID(x.A) == fn.ID {
			return true
		}
	}
	return false
}

// forwarder is the calls in a function whose arguments are built from its parameters.
type forwarder struct {
	calls      []ir.ExprID
	parameters map[int]ir.ExprID // the Argument at each position, of those that are so used
}

func (o *observer) forwarderOf(fn index.Def) forwarder {
	if known, ok := o.forwarders[fn]; ok {
		return known
	}
	f, found := fn.File, forwarder{parameters: map[int]ir.ExprID{}}
	for _, s := range f.SitesIn(fn.ID) {
		if kind := f.Exprs[s.Expr].Kind; s.Kind != ir.CallSite || kind != ir.Call && kind != ir.New {
			continue
		}
		for _, id := range variables(f, nil, s.Expr, 0) {
			if x := f.Exprs[id]; x.Kind == ir.Argument && ir.DeclID(x.A) == fn.ID {
				if found.parameters[int(x.B)] = id; !slices.Contains(found.calls[max(0, len(found.calls)-1):], s.Expr) {
					found.calls = append(found.calls, s.Expr)
				}
			}
		}
	}
	if o.forwarders == nil {
		o.forwarders = map[index.Def]forwarder{}
	}
	o.forwarders[fn] = found
	return found
}

func (o *observer) passesPath(call term) bool {
	return slices.ContainsFunc(call.arguments(), func(arg ir.ExprID) bool { return o.isPath(call.part(call.File.Unnamed(arg)), 0) })
}

// isPath reports whether a term is written like a route, a URL or the name of a template.
func (o *observer) isPath(t term, depth int) bool {
	if t.assumed != nil {
		t = o.followed(t, 0)
	}
	isPath := func(part ir.ExprID) bool { return depth < maxSteps && o.isPath(t.part(part), depth+1) }
	switch x := t.expr(); x.Kind {
	case ir.String:
		return strings.HasPrefix(t.File.KeyText(t.ID), "/") || ir.NamesTemplate(t.File.KeyText(t.ID))
	case ir.Binary:
		return x.Op == ir.Add && (isPath(x.X()) || isPath(x.Y()))
	case ir.Text:
		return slices.ContainsFunc(t.arguments(), isPath)
	}
	return false
}
