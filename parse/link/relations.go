package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// typeSummary is what assembly needs to know of a type to find who implements what.
type typeSummary struct {
	sym
	ancestors []sym
	overrides []override
	members   []memberSummary // of a concrete type, or those that a Structural interface asks for
}

// override says that, for the type that holds it, `by` runs in the place of `base`.
type override struct{ base, by sym }

// relate finds the edges that a declaration has by being declared.
func (e *evaluator) relate(s sym) {
	f, d := s.file, s.decl()
	if s.id == 0 {
		e.relateImports()
		e.observeDecorators(s)
		e.observeExports(f)
		return
	}
	if d.IsNode() {
		e.observeDecorators(s)
		e.relateOwner(s)
	}
	switch {
	case d.Kind == ir.Function && d.IsNode():
		for _, p := range f.ParamsOf(s.id) {
			e.relateTypes(s, e.typeOf(f, p.Type))
		}
		e.relateTypes(s, e.typeOf(f, d.Type))
	case d.Kind == ir.Extension:
		e.relateExtension(s)
	case f.Scopes[d.Body].Kind == ir.MemberScope, d.Kind == ir.Function && f.attachments[s.name()] != nil:
		e.relateType(s)
	}
}

func (e *evaluator) relateImports() {
	for i, t := range e.pass.file.targets {
		ed := edge{site: int32(i), kind: graph.Imports}
		switch {
		case t.File != "":
			for _, included := range e.target(t) {
				e.link(ed, target{sym: included.sym})
			}
		case t.Unit != "":
			e.link(ed, target{kind: unitTarget, name: t.Unit})
		case t.External != "":
			e.link(ed, target{kind: externalTarget, name: t.External})
		}
	}
	// `from package import module` depends on the module too.
	f := e.pass.file
	for i, b := range f.Binds {
		x := f.Exprs[b.Value]
		if b.Kind != ir.Link || x.Kind != ir.Member && x.Kind != ir.Path || f.Exprs[x.X()].Kind != ir.Imported {
			continue
		}
		ed := edge{site: f.Exprs[x.X()].A, kind: graph.Imports}
		for _, v := range e.bindValue(f, int32(i), typeSpace) {
			if v.kind == module {
				e.link(ed, target{kind: unitTarget, name: v.name})
			} else if v.isOurs() && !f.rules.Reexports { // of a unit's many files, the one that has the type
				e.link(ed, target{sym: sym{file: v.file}})
			}
		}
	}
}

// relateOwner links a node to the one that contains it, and marks a function that
// is handed over where it is written as referenced from there.
func (e *evaluator) relateOwner(s sym) {
	f, d, parent := s.file, s.decl(), s.parent()
	owner := sym{f, f.NodeAround(d.Scope)}
	written := d.Owner
	if parent.decl().Kind == ir.Extension {
		written = parent.decl().Owner
	} else if !s.isAttached() {
		written = 0
	}
	for _, t := range e.typeOf(f, written) {
		if t.isOurs() && t.decl().IsNode() {
			owner = t.sym
			break
		}
	}
	e.link(edge{site: -1, from: s.id, kind: graph.Contains, reversed: true}, target{sym: owner})
	if d.Kind == ir.Function && !d.Is(ir.Abstract) && s.isHandedOver() {
		e.link(edge{site: -1, from: parent.id, kind: graph.References}, target{sym: s})
	}
}

// isHandedOver reports whether a function is passed, stored or returned where it is
// written, alone or as a member of a literal.
func (s sym) isHandedOver() bool {
	f, around := s.file, s.parent()
	if s.isMember() && (around.decl().Kind == ir.Object || around.decl().Is(ir.Anonymous)) {
		p := f.places[f.declared[around.id]]
		return f.NodeAround(s.decl().Scope) != 0 || p.kind != inBind && !f.isCast(p)
	}
	p := f.places[f.declared[s.id]]
	if s.decl().Owner != 0 { // stored in a value that a function was given, such as an element's event handler
		return !s.isAttached() && f.NodeAround(s.decl().Scope) != 0
	}
	return p.kind != 0 && (p.kind != inBind || f.Binds[p.index].Kind == ir.Assign) && !f.isCast(p) && s.decl().Decorators == 0
}

func (f *file) isCast(p place) bool { return p.kind == inExpr && f.Exprs[p.index].Kind == ir.Cast }

func isOne(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (e *evaluator) relateTypes(fn sym, types set) {
	for _, t := range types {
		if t.isOurs() && t.decl().IsNode() {
			e.link(edge{site: -1, from: fn.id, kind: graph.TypeUses}, target{sym: t.sym})
		}
		for _, arg := range t.args {
			e.relateTypes(fn, arg)
		}
	}
}

func (e *evaluator) relateBase(s sym, base *value) {
	ed := edge{site: -1, from: s.id, kind: graph.Inherits, confidence: confidenceOf(base)}
	if (base.isContract() || base.is(extended)) && s.decl().Kind != base.kindOfDecl() {
		ed.kind = graph.Implements
	}
	if base.isOutside() {
		e.link(ed, target{kind: externalTarget, name: base.qualifiedName()})
	} else if base.kind == instance && base.decl().IsNode() {
		e.link(ed, target{sym: base.sym})
	}
}

func (v *value) kindOfDecl() ir.DeclKind {
	if v.file == nil {
		return ir.Module
	}
	return v.decl().Kind
}

func (e *evaluator) relateType(s sym) {
	d := s.decl()
	self := e.ownInstance(s)
	ancestors := e.ancestry(s)[1:]
	if d.IsNode() {
		for _, base := range e.directBases(s) {
			e.relateBase(s, base)
		}
		for _, inherited := range e.constructors(classesOf(set{self})[0]) {
			if inherited.is(inherits) && !inherited.file.prelude && inherited.implementation().decl().IsNode() {
				e.link(edge{site: -1, from: s.id, kind: graph.References}, target{sym: inherited.implementation()})
			}
		}
	}
	if e.whole(s) != s {
		return
	}
	if d.Kind == ir.Object {
		if !slices.ContainsFunc(inScope(s.file.members, d.Body), func(en entry) bool { return s.file.binds[en.bind].Kind == ir.Define }) {
			return
		}
		ancestors = e.expectedOfLiteral(s).flatMap(func(t *value) set {
			if t.kind != instance {
				return nil
			}
			return e.ancestry(t.sym)
		})
	}
	summary := typeSummary{sym: s}
	for _, a := range ancestors {
		if a.isOutside() || a.kind != instance || a.is(isPart|classSide) {
			continue
		}
		summary.ancestors = append(summary.ancestors, a.sym)
		if (!a.is(extended) || s.file.rules.Overloading) && (s.file.rules.Overriding || a.isContract() && !s.file.rules.UnitMembers) {
			summary.overrides = e.appendOverrides(summary.overrides, a, func(name string) set { return e.declaredMember(self, self, name, callSpace) })
		}
	}
	if d.Is(ir.Structural) || !self.isContract() && (s.file.rules.UnitMembers || !s.file.rules.StaticTypes) {
		summary.members = e.memberSummaries(self)
	}
	if len(summary.overrides) > 0 || len(summary.members) > 0 {
		e.found.types = append(e.found.types, summary)
	}
}

func (e *evaluator) relateExtension(s sym) {
	summary := typeSummary{sym: s}
	for _, base := range e.directBases(s) {
		if !base.isOurs() {
			continue
		}
		summary.ancestors = append(summary.ancestors, base.sym)
		summary.overrides = e.appendOverrides(summary.overrides, base, func(name string) set { return e.own(s, name, callSpace) })
	}
	if len(summary.overrides) > 0 {
		e.found.types = append(e.found.types, summary)
	}
}

// appendOverrides pairs each method of an ancestor with what a type has in its place.
func (e *evaluator) appendOverrides(overrides []override, ancestor *value, member func(name string) set) []override {
	f := ancestor.file
	for _, en := range inScope(f.members, ancestor.decl().Body) {
		b := &f.binds[en.bind]
		if b.Kind != ir.Define || b.Flags&(ir.Constructor|ir.Final|ir.Anonymous) != 0 || b.Flags&ir.Static != 0 && f.rules.Overloading {
			continue
		}
		base := e.seenThrough(e.eval(f, b.Value), ancestor)
		if len(base) != 1 || base[0].kind != function {
			continue
		}
		for _, m := range member(f.Str(b.Name)) {
			if !isDirectFunction(m) || m.file.prelude || m.decl().Is(ir.Setter) != base[0].decl().Is(ir.Setter) ||
				f.rules.SeparateStatics && b.Flags&ir.Static != 0 {
				continue
			}
			from, by := e.implementation(base[0].sym), e.implementation(m.sym)
			if m.parent() != ancestor.sym && from.decl().IsNode() && by.decl().IsNode() && e.overrides(m, base[0]) {
				overrides = append(overrides, override{from, by})
			}
		}
	}
	return overrides
}
