package uses

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/hooks"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// checkOverrides finds the methods and the types that no longer match what they override or implement.
func (b *breaker) checkOverrides() {
	then := b.before.state.Graph()
	for i := range b.edits {
		switch e := &b.edits[i]; {
		case e.Was == nil:
			if e.Now.Kind == graph.Method && e.Now.Is(graph.Abstract) && e.Other == nil {
				b.checkImplemented(e.Now, "is new, and is not implemented here")
			}
		case e.Was.Kind != graph.Method:
		case e.Now == nil || !sameShape(b.defs(e)):
			for _, by := range neighbours(then, e.Was, graph.Forward, graph.Dispatches) {
				b.checkOverride(e.Was, by)
			}
			for _, base := range neighbours(then, e.Was, graph.Backward, graph.Dispatches) {
				b.checkOverride(base, e.Was)
			}
		}
	}
}

func (b *breaker) reportOverride(at, cause *graph.Node, why string, sure bool) {
	b.found = append(b.found, Break{b.after.Declaration(at), at, cause, Override, why, sure})
}

// checkOverride judges two methods of the earlier version, of which one overrode the other.
func (b *breaker) checkOverride(oldBase, oldBy *graph.Node) {
	g, base, by := b.after.state.Graph(), b.later(oldBase), b.later(oldBy)
	switch {
	case by == nil && base != nil:
		if base.Is(graph.Abstract) {
			b.checkImplemented(base, "is no longer implemented here")
		} else if e := b.byWas[oldBy.ID]; e != nil && e.Other != nil && e.Other.Name != oldBy.Name {
			b.reportOverride(e.Other, base, "is no longer overridden by this, which was "+oldBy.Name, false)
		}
	case by == nil:
	case base == nil:
		e := b.byWas[oldBase.ID]
		if e == nil || neighbours(g, by, graph.Backward, graph.Dispatches) != nil {
			return
		}
		// To take a method out of an interface breaks only what says that it overrides it.
		s, _ := b.after.symbolOf(by)
		if says := s.Def.File != nil && hooks.SaysOverrides(s.Def); says || e.Other != nil && e.Other.Name != oldBase.Name {
			b.reportOverride(by, oldBase, fate(e), says || oldBase.Is(graph.Abstract))
		}
	default:
		was, is := b.pair(b.before, oldBase, oldBy), b.pair(b.after, base, by)
		isLinked := slices.ContainsFunc(neighbours(g, by, graph.Backward, graph.Dispatches), func(n *graph.Node) bool { return n.ID == base.ID })
		if slices.ContainsFunc(slices.Concat(was[:], is[:]), func(d index.Def) bool { return d.File == nil }) {
			return
		}
		rules := is[1].File.Rules
		switch why := "is " + base.Signature(); {
		case !isLinked && !sameTypes(is[0], is[1]), accepts(was[1], was[0]) && !accepts(is[1], is[0]):
			b.reportOverride(by, base, why, rules.FixedTypes && (base.Is(graph.Abstract) || hooks.SaysOverrides(is[1])))
		case sameTypes(was[0], was[1]) && !sameTypes(is[0], is[1]) && (rules.FixedTypes || len(passed(is[0])) == len(passed(is[1])) && isTyped(is[0]) && isTyped(is[1])):
			b.reportOverride(by, base, why, false)
		}
	}
}

func (b *breaker) pair(v Version, base, by *graph.Node) [2]index.Def {
	x, _ := v.symbolOf(base)
	y, _ := v.symbolOf(by)
	return [2]index.Def{x.Def, y.Def}
}

// isTyped reports whether a function writes the types of all its parameters.
func isTyped(fn index.Def) bool {
	return !slices.ContainsFunc(passed(fn), func(p ir.Param) bool { return p.Type == 0 })
}

// checkImplemented finds the types that were of an abstract method's type, and lack that method.
func (b *breaker) checkImplemented(method *graph.Node, why string) {
	g, contract := b.after.state.Graph(), b.after.ownerIn(method)
	s, ok := b.after.symbolOf(method)
	if !ok || s.Def.Decl().Is(ir.Optional) || contract == nil || b.earlier(contract) == nil {
		return
	}
	having := map[string]bool{}
	for _, by := range neighbours(g, method, graph.Forward, graph.Dispatches) {
		if owner := b.after.ownerIn(by); owner != nil && !by.Is(graph.Abstract) {
			having[owner.ID] = true
		}
	}
	for _, was := range kin(b.before.state.Graph(), b.earlier(contract), graph.Backward)[1:] {
		t := b.later(was)
		if t == nil || t.Kind == graph.Interface || t.Kind == graph.Trait || neighbours(g, t, graph.Backward, graph.Inherits) != nil && s.Def.File.Rules.Subclassing {
			continue
		}
		ancestors := kin(g, t, graph.Forward)
		says := slices.ContainsFunc(ancestors, func(a *graph.Node) bool { return a.ID == contract.ID })
		if says && s.Def.File.Rules.UnitMembers { // it still has every member, or embeds the interface
			continue
		}
		has := func(a *graph.Node) bool {
			isNamed := func(m *graph.Node) bool { return m.Name == method.Name && !m.Is(graph.Abstract) }
			return having[a.ID] || slices.ContainsFunc(b.after.fieldsOf(a), isNamed) ||
				says && !s.Def.File.Rules.Overloading && slices.ContainsFunc(neighbours(g, a, graph.Forward, graph.Contains), isNamed)
		}
		if (says || s.Def.Parent().Decl().Is(ir.Structural) && !b.droppedBase(t)) && !slices.ContainsFunc(ancestors, has) {
			isOpen := slices.ContainsFunc(ancestors, func(a *graph.Node) bool { return a.Kind == graph.Proxy })
			b.reportOverride(t, method, why, says && !isOpen && s.Def.File.Rules.FixedMembers)
		}
	}
}

// droppedBase reports whether the head of a type has dropped a base.
func (b *breaker) droppedBase(t *graph.Node) bool {
	e := b.byNow[t.ID]
	if e == nil || e.Was == nil {
		return false
	}
	was, now := b.defs(e)
	return was.File != nil && now.File != nil && len(now.File.List(now.Decl().Bases)) < len(was.File.List(was.Decl().Bases))
}

// checkLiterals finds the object literals that lack a field which their type has gained.
//
//	const user: User = { name: "a" }
func (b *breaker) checkLiterals() error {
	gained, w := map[index.Def][]*graph.Node{}, wordsOf()
	for _, e := range b.edits {
		if e.Was != nil || e.Now.Kind != graph.Field || e.Other != nil {
			continue
		}
		s, _ := b.after.symbolOf(e.Now)
		if t := s.Owner(); t.Decl().Is(ir.Structural) && slices.Contains(requiredFields(t), e.Now.Name) {
			gained[t] = append(gained[t], e.Now)
		}
	}
	for t := range gained {
		w.add(requiredFields(t)...)
	}
	if len(gained) == 0 {
		return nil
	}
	files := b.after.filesWhere(func(f *index.File) bool { return w.in(f) != nil })
	found := make([][]Break, len(files))
	err := b.after.state.Visit(b.ctx, files, func(i int, r resolve.Resolver) { found[i] = b.literalsIn(r, files[i], w, gained) })
	b.found = append(b.found, slices.Concat(found...)...)
	return err
}

func (b *breaker) literalsIn(r resolve.Resolver, f *index.File, w *words, gained map[index.Def][]*graph.Node) (found []Break) {
	pl := b.after.placer(f)
	for id := range f.Decls {
		d := &f.Decls[id]
		keys := index.InScope(f.Members, d.Body)
		first := slices.IndexFunc(keys, func(en index.Entry) bool { return w.has(f, f.Str(f.AllBinds[en.Bind].Name)) })
		if d.Kind != ir.Object || d.Bases != 0 || first < 0 || d.Span.Line == 0 {
			continue
		}
		for _, field := range r.StandsFor(f.BindSymbol(keys[first].Bind)).Items {
			lacking := slices.DeleteFunc(requiredFields(field.Owner()), func(name string) bool { return len(f.Bound(d.Body, name)) > 0 })
			added := slices.DeleteFunc(slices.Clone(gained[field.Owner()]), func(n *graph.Node) bool { return !slices.Contains(lacking, n.Name) })
			if len(added) > 0 && len(added) == len(lacking) { // one that lacks older fields too is of some part of the type
				u := pl.use(f.Lines[d.Span.Line-1] + ir.Pos(d.Span.Col))
				found = append(found, Break{u.Place, u.Holder, added[0], graph.WriteRole.String(), "is new, and this literal lacks it", false})
			}
		}
	}
	return found
}
