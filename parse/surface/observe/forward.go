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
		if !o.inTests {
			assumed = o.receiving(fn, t, assumed)
		}
		for _, id := range onward.calls {
			if o.steps++; o.steps > maxForwardedCalls {
				o.cut |= value.TooMuchWork
				return
			}
			inner := term{index.Expr{File: fn.Def.File, ID: id}, assumed}
			o.use(o.calleesOf(inner), inner, at, false)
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
		for _, id := range append(variables(f, nil, s.Expr, 0), routeVariables(plainTerm(f, s.Expr))...) {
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

// routeAmong returns the object among the arguments of a call that is written like a route: `{ path, handler }`.
func routeAmong(call term) (object *ir.Decl) {
	f := call.File
	for _, arg := range call.arguments() {
		if x := f.Exprs[f.Plain(arg)]; x.Kind == ir.Declared && f.Decls[x.A].Kind == ir.Object {
			if body := f.Decls[x.A].Body; len(f.Bound(body, "handler")) > 0 && len(f.Bound(body, "path"))+len(f.Bound(body, urlKey)) > 0 {
				return &f.Decls[x.A]
			}
		}
	}
	return nil
}

// routeVariables is variables, for the members of that object.
func routeVariables(call term) (found []ir.ExprID) {
	if object := routeAmong(call); object != nil {
		for _, en := range index.InScope(call.File.Members, object.Body) {
			found = variables(call.File, found, call.File.AllBinds[en.Bind].Value, 0)
		}
	}
	return found
}

func (o *observer) passesPath(call term) bool {
	f, args := call.File, call.arguments()
	isGiven := func(path ir.ExprID) bool { // one that is a parameter is observed for each caller
		return call.assumed != nil || !slices.ContainsFunc(variables(f, nil, path, 0), func(id ir.ExprID) bool { return f.Exprs[id].Kind == ir.Argument })
	}
	if slices.ContainsFunc(args, func(arg ir.ExprID) bool { return o.isPath(call.part(f.Unnamed(arg)), 0) }) {
		return true
	} else if object := routeAmong(call); object != nil {
		return !slices.ContainsFunc(f.Bound(object.Body, "path"), func(en index.Entry) bool { return !isGiven(f.AllBinds[en.Bind].Value) })
	}
	name := f.LastName(call.expr().X()) // this.get("", list), this.use(links.admin.uri, router)
	return len(args) > 1 && (name == "use" || isVerb(name)) && usesSelf(f, call.expr().X(), 0) &&
		(f.Exprs[args[0]].Kind == ir.String && f.KeyText(args[0]) == "" || hasWord(f.LastName(args[0]), urlWords) && isGiven(args[0]))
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
