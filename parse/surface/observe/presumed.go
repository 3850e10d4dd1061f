package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A module that is loaded by a computed name gets its router from a caller that is not seen.
// Such a parameter is presumed to be a router if nothing is known of it, and the file registers a route on it.
//
//	def init(app):
//	    @app.route("/users")
//	    def users(): ...

// stranger is a parameter, a field of one or of Self, or a chain of calls on any of them.
type stranger struct {
	root     term
	identity value.Identity // of the root
	calls    []term         // from the root outwards
}

// strangerOf reads a call as such a chain.
func (o *observer) strangerOf(call term) (s stranger, ok bool) {
	for s.root = call; s.root.expr().Kind == ir.Call && len(s.calls) < maxSteps; {
		callee := s.root.File.Exprs[s.root.File.Plain(s.root.expr().X())]
		if callee.Kind != ir.Member {
			return s, false
		}
		s.calls = slices.Insert(s.calls, 0, s.root)
		if s.root = s.root.part(s.root.File.Plain(callee.X())); o.followed(s.root, 0).expr().Kind == ir.Call {
			s.root = o.followed(s.root, 0)
		}
	}
	s.identity = o.holderOf(s.root, 0)
	return s, s.identity != 0 && s.calls != nil
}

// holderOf returns what tells a parameter, or a field, from the others. It is zero for any other term.
func (o *observer) holderOf(t term, depth int) value.Identity {
	switch x := o.followed(t, 0).expr(); {
	case x.Kind == ir.Argument:
		return value.Identity(index.Mix(index.Def{File: t.File, ID: ir.DeclID(x.A)}.Key(), uint64(x.B)+1))
	case x.Kind == ir.Self && depth > 0:
		return value.Identity(t.File.Hash)
	case x.Kind == ir.Member && depth < maxSteps/3:
		if holder := o.holderOf(t.part(x.X()), depth+1); holder != 0 {
			return value.Identity(index.Mix(uint64(holder), index.HashOf(t.File.Str(ir.Str(x.B)))))
		}
	}
	return 0
}

// presumeRouters finds those of the file.
func (o *observer) presumeRouters() {
	f := o.file
	if o.watcher.PresumedRouters(o.language) == nil {
		return
	}
	consider := func(id ir.ExprID, decorates bool) {
		if f.Exprs[id].Kind != ir.Call || !o.watcher.MayRegister(o.language, f.LastName(id)) {
			return
		}
		if s, ok := o.strangerOf(plainTerm(f, id)); ok && !o.routers[s.identity] && o.registers(s, decorates) && o.isUnknown(s.root) {
			if o.routers == nil {
				o.routers = map[value.Identity]bool{}
			}
			o.routers[s.identity] = true
		}
	}
	for _, s := range f.Sites {
		if s.Kind == ir.CallSite {
			consider(s.Expr, false)
		}
	}
	for i := range f.Decls {
		for _, id := range f.List(f.Decls[i].Decorators) {
			consider(id, true)
		}
	}
}

// isUnknown reports whether a term has no value, but perhaps whatever a library passes to a function literal.
func (o *observer) isUnknown(t term) bool {
	return !slices.ContainsFunc(o.TypeOf(t.Expr).Items, func(v resolve.Type) bool {
		return v.Kind != resolve.OutsideType || v.Identity != 0 || !strings.HasSuffix(v.Name, "("+framework.Elided+")")
	})
}

// registers reports whether a chain is written as only the registration of a route is.
func (o *observer) registers(s stranger, decorates bool) bool {
	name, last := strings.TrimLeft(strings.ToLower(s.root.name()), "$_"), s.calls[len(s.calls)-1]
	isSure := framework.SurelyRouters.Matches(name)
	isLikely := isSure || framework.LikelyRouters.Matches(name)
	hasPath := slices.ContainsFunc(s.calls, func(call term) bool {
		return routeAmong(call) != nil || slices.ContainsFunc(call.arguments(), func(arg ir.ExprID) bool { return o.isRoutePath(call.part(call.File.Unnamed(arg))) })
	})
	switch {
	case framework.NeverRouters.Matches(name):
		return false
	case decorates:
		return hasPath && (isLikely || !isVerb(last.File.LastName(last.ID)))
	case len(last.arguments()) < 2 && len(s.calls) < 2 && routeAmong(last) == nil:
		return false
	}
	mayHandle := false
	for _, given := range o.targetsOf(last) {
		for _, v := range o.TypeOf(given.Expr).Items {
			if v.Kind != resolve.FunctionType {
				mayHandle = mayHandle || v.Identity != 0 || v.Kind == resolve.ClassType
				continue
			}
			first, second := parameterNames(v.Def)
			switch {
			case framework.OutcomeNames.Has(first):
				return false
			case framework.RequestNames.Has(first) && framework.ResponseNames.Has(second) && (hasPath || isLikely),
				hasPath && isLikely && (framework.RequestNames.Has(first) || framework.ContextNames.Has(first) || framework.ResponseNames.Has(second)):
				return true
			}
			mayHandle = true
		}
		kind := given.expr().Kind
		mayHandle = mayHandle || (kind == ir.Member || kind == ir.Call) && o.isUnknown(given)
	}
	return isSure && hasPath && mayHandle
}

func (o *observer) isRoutePath(t term) bool {
	t = o.followed(t, 0)
	return o.isPath(t, 0) && (t.expr().Kind != ir.String || strings.HasPrefix(t.File.KeyText(t.ID), "/"))
}

// targetsOf returns the arguments of a call, with the handler of a record in the place of that.
func (o *observer) targetsOf(call term) (targets []term) {
	f := call.File
	if object := routeAmong(call); object != nil {
		return []term{call.part(f.AllBinds[f.Bound(object.Body, "handler")[0].Bind].Value)}
	}
	for _, arg := range call.arguments() {
		targets = append(targets, call.part(f.Plain(f.Unnamed(arg))))
	}
	return targets
}

// parameterNames returns the first two of a function, without its receiver.
func parameterNames(fn index.Def) (first, second string) {
	var names []string
	for _, p := range fn.File.ParamsOf(fn.ID) {
		if p.Flags&ir.Receiver == 0 {
			names = append(names, fn.File.Str(p.Name))
		}
	}
	names = append(names, "", "")
	return names[0], names[1]
}

// usePresumed observes a call on a presumed router, once for each framework that has its method, and reports whether it is one.
func (o *observer) usePresumed(call term, at place, decorates bool) bool {
	if o.routers == nil || at.in.IsTest() {
		return false
	}
	s, ok := o.strangerOf(call)
	if !ok || !o.routers[s.identity] {
		return false
	}
	for _, router := range o.watcher.PresumedRouters(o.language) {
		callee := resolve.Callee{Library: router, Receiver: s.identity}
		for _, link := range s.calls {
			if callee.Library += o.file.Rules.Separator + o.file.LastName(link.ID); link.ID == call.ID {
				break
			} else if o.traitsOf(callee.Library)&resolve.Fresh != 0 {
				callee.Receiver = resolve.IdentityOf(link.Expr)
			}
			callee.Library += "()"
		}
		before := len(o.found.drafts)
		o.use([]resolve.Callee{callee}, call, at, decorates)
		if !decorates {
			for _, assumed := range o.rows(call) {
				o.use([]resolve.Callee{callee}, term{call.Expr, assumed}, at, false)
			}
		}
		for i := before; i < len(o.found.drafts); i++ {
			o.found.drafts[i].Presumed = s.identity
		}
	}
	return true
}
