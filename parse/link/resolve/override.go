package resolve

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// TypeSummary is what dispatch needs to know of a type to find who implements what.
type TypeSummary struct {
	index.Def
	Ancestors []index.Def
	Overrides []Override
	Members   []MemberSummary // of a concrete type, or those that a Structural interface asks for
}

// Override says that, for the type that holds it, By runs in the place of Base.
type Override struct{ Base, By index.Def }

// relateType links a type to its bases, and sums up what it overrides and implements.
func (e *tasks) relateType(s index.Def) {
	d, self := s.Decl(), e.types.ownInstance(s)
	if d.IsNode() {
		for _, base := range e.types.directBases(s) {
			e.relateBase(s, base)
		}
		for _, inherited := range e.calls.constructors(value.ClassesOf(self.Alone())[0]) {
			if inherited.Is(value.Inherits) && !inherited.File.Prelude && inherited.Implementation().Decl().IsNode() {
				e.link(Edge{Site: -1, From: s.ID, Kind: graph.References}, Target{Def: inherited.Implementation()})
			}
		}
	}
	if e.view.Main(s) != s {
		return
	}
	if d.Kind == ir.Object && !slices.ContainsFunc(e.view.Roster(s), func(en index.Entry) bool { return s.File.AllBinds[en.Bind].Kind == ir.Define }) {
		return
	}
	e.cells.Trace.Cut = 0
	ancestors := e.types.ancestry(s)[1:]
	if e.cells.Trace.Cut&value.TooManyRelatedTypes != 0 {
		e.found.Diagnostics = append(e.found.Diagnostics, graph.Omission{
			Path: s.File.Path, Line: int(d.Span.Line), Reason: BoundReached,
			Detail: fmt.Sprintf("%s has more than %d ancestors; calls through the farther ones do not reach its methods", s.Name(), maxAncestors-1),
		})
	}
	if d.Kind == ir.Object {
		ancestors = e.types.expectedOfLiteral(s).FlatMap(func(t *value.Value) value.Set {
			if t.Kind != value.Instance {
				return nil
			}
			return e.types.ancestry(t.Def)
		})
	}
	e.summarise(self, ancestors.Filter(func(a *value.Value) bool { return !a.IsOutside() && a.Kind == value.Instance && !a.Is(value.ClassSide) }))
}

func (e *tasks) summarise(self *value.Value, ancestors value.Set) {
	summary, rules := TypeSummary{Def: self.Def}, self.File.Rules
	for _, a := range ancestors {
		summary.Ancestors = append(summary.Ancestors, a.Def)
	}
	overridable := ancestors.Filter(func(a *value.Value) bool {
		return (!a.Is(value.Extended) || rules.Overloading) && (rules.Subclassing || a.IsContract() && !a.Decl().Is(ir.Structural))
	})
	if len(overridable) > 0 {
		for _, name := range e.contestedNames(self) {
			e.cells.Refuel()
			summary.Overrides = e.appendOverrides(summary.Overrides, overridable, name, func() value.Set { return e.members.declaredMember(self, self, name, callSpace) })
		}
	}
	if self.Decl().Is(ir.Structural) || !self.IsContract() {
		summary.Members = e.memberSummaries(self)
	}
	if len(summary.Overrides) > 0 || len(summary.Members) > 0 {
		e.found.Types = append(e.found.Types, summary)
	}
}

// contestedNames returns the members that a type may have in the place of an ancestor's: its
// own, and those that it gets from all its bases but the largest class, which sums up its own.
//
//	class Disk extends Base implements Store {}  // Base.save runs in the place of Store.save
func (e *tasks) contestedNames(self *value.Value) (names []string) {
	ancestry := e.types.ancestry(self.Def)
	var summed value.Set
	if self.Decl().Kind != ir.Object {
		most := -1
		for _, a := range ancestry[1:].Filter(func(a *value.Value) bool {
			return a.IsOurs() && !a.IsContract() && !a.Is(value.Extended|value.ClassSide)
		}) {
			if size := e.view.Size(a.Def); size > most && !summed.Any(func(seen *value.Value) bool { return seen.Def == a.Def }) {
				summed, most = e.types.ancestry(a.Def), 0
				for _, inherited := range summed.Filter((*value.Value).IsOurs) {
					most += e.view.Size(inherited.Def)
				}
			}
		}
	}
	covered := make(map[index.Def]bool, len(summed))
	for _, a := range summed {
		covered[a.Def] = a.Def != self.Def
	}
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	for a := range e.members.allParts(ancestry.Filter(func(a *value.Value) bool { return !covered[a.Def] && !a.IsOutside() })) {
		for _, en := range e.view.Roster(a.Def) {
			add(a.File.Str(a.File.AllBinds[en.Bind].Name))
		}
		if e.view.Main(a.Def) == a.Def {
			for _, m := range e.members.attached(a, index.MembersOf, "") {
				add(m.Member)
			}
		}
	}
	return names
}

// relateExtension sums up what an Extension implements: `impl Store for Disk { fn save(&self) {} }`.
func (e *tasks) relateExtension(s index.Def) {
	summary, bases := TypeSummary{Def: s}, e.types.directBases(s).Filter((*value.Value).IsOurs)
	for _, base := range bases {
		summary.Ancestors = append(summary.Ancestors, base.Def)
	}
	for _, en := range e.view.Roster(s) {
		name := s.File.Str(s.File.AllBinds[en.Bind].Name)
		summary.Overrides = e.appendOverrides(summary.Overrides, bases, name, func() value.Set { return e.members.own(s, name, callSpace) })
	}
	if len(summary.Overrides) > 0 {
		e.found.Types = append(e.found.Types, summary)
	}
}

// appendOverrides pairs each ancestor's method of a name with what a type has in its place.
func (e *tasks) appendOverrides(overrides []Override, ancestors value.Set, name string, members func() value.Set) []Override {
	for _, ancestor := range e.members.declaring(ancestors, name) {
		f := ancestor.File
		for _, en := range e.view.Bound(f, ancestor.Decl().Body, name) {
			b := &f.AllBinds[en.Bind]
			if b.Kind != ir.Define || b.Flags&(ir.Constructor|ir.Final|ir.Anonymous) != 0 || b.Flags&ir.Static != 0 && f.Rules.StaticsHide {
				continue
			}
			base := e.members.seenThrough(e.eval(f, b.Value), ancestor)
			if len(base) != 1 || base[0].Kind != value.Function {
				continue
			}
			for _, m := range members() {
				if !value.IsDirectFunction(m) || m.File.Prelude || m.Decl().Is(ir.Setter) != base[0].Decl().Is(ir.Setter) {
					continue
				}
				from, by := e.members.implementation(base[0].Def), e.members.implementation(m.Def)
				if m.Parent() != ancestor.Def && from.Decl().IsNode() && by.Decl().IsNode() && e.overloads.overrides(m, base[0]) {
					overrides = append(overrides, Override{from, by})
				}
			}
		}
	}
	return overrides
}
