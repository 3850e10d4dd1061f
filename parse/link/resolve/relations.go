package resolve

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// relate finds the edges that a declaration has by being declared.
func (e *tasks) relate(s index.Def) {
	f, d := s.File, s.Decl()
	if s.ID == 0 {
		e.relateImports()
		return
	}
	if d.IsNode() {
		e.relateOwner(s)
	}
	if d.Kind == ir.Object && !f.Rules.FixedMembers {
		e.flows.fillFields(s)
	}
	switch {
	case d.Kind == ir.Function && d.IsNode():
		for _, p := range f.ParamsOf(s.ID) {
			e.relateTypes(s, e.types.typeOf(f, p.Type))
		}
		e.relateTypes(s, e.types.typeOf(f, d.Type))
	case d.Kind == ir.Extension:
		e.relateExtension(s)
	case f.Scopes[d.Body].Kind == ir.MemberScope, d.Kind == ir.Function && s.HasAttached():
		e.relateType(s)
	}
}

// relateImports links a file to what each of its imports means.
func (e *tasks) relateImports() {
	f := e.view.File
	named := make([][]int32, len(f.Targets)) // the binds that take a member of each import
	for i, b := range f.Binds {
		if x := f.Exprs[b.Value]; b.Kind == ir.Link && (x.Kind == ir.Member || x.Kind == ir.Path) && f.Exprs[x.X()].Kind == ir.Imported {
			named[f.Exprs[x.X()].A] = append(named[f.Exprs[x.X()].A], int32(i))
		}
	}
	for i, t := range f.Targets {
		ed := Edge{Site: int32(i), Kind: graph.Imports}
		switch {
		case t.File != "":
			if included := e.view.Included(t); included != nil {
				e.link(ed, Target{Def: index.Def{File: included}})
			}
		case t.Unit != "":
			e.link(ed, Target{Kind: UnitTarget, Name: t.Unit})
		case t.External != "":
			e.link(ed, Target{Kind: ExternalTarget, Name: t.External})
		}
		for _, bind := range named[i] {
			e.cells.Refuel()
			for _, v := range e.names.bindValue(f, bind, typeSpace) {
				if v.Kind == value.Module { // `from package import module` depends on the module too
					e.link(ed, Target{Kind: UnitTarget, Name: v.Name})
				} else if v.IsOurs() && !f.Rules.Reexports { // of a unit's many files, the one that has the type
					e.link(ed, Target{Def: index.Def{File: v.File}})
				}
			}
		}
	}
}

// relateOwner links a node to the one that contains it, and marks a function that
// is handed over where it is written as referenced from there.
func (e *tasks) relateOwner(s index.Def) {
	f, d, parent := s.File, s.Decl(), s.Parent()
	owner := index.Def{File: f, ID: f.NodeAround(d.Scope)}
	written := d.Owner
	if parent.Decl().Kind == ir.Extension {
		written = parent.Decl().Owner
	} else if !s.IsAttached() {
		written = 0
	}
	for _, t := range e.types.typeOf(f, written) {
		if t.IsOurs() && t.Decl().IsNode() {
			owner = t.Def
			break
		}
	}
	e.link(Edge{Site: -1, From: s.ID, Kind: graph.Contains, Reversed: true}, Target{Def: owner})
	if d.Kind == ir.Function && !d.Is(ir.Abstract) && isHandedOver(s) {
		e.link(Edge{Site: -1, From: parent.ID, Kind: graph.References}, Target{Def: s})
	}
}

// isHandedOver reports whether a function is passed, stored or returned where it is
// written, alone or as a member of a literal.
//
//	button.on("click", function save() { … })
func isHandedOver(s index.Def) bool {
	f, around := s.File, s.Parent()
	if s.IsMember() && (around.Decl().Kind == ir.Object || around.Decl().Is(ir.Anonymous)) {
		p := f.Places[f.Literals[around.ID]]
		return f.NodeAround(s.Decl().Scope) != 0 || p.Kind != index.InBind && !f.IsCast(p)
	}
	p := f.Places[f.Literals[s.ID]]
	if s.Decl().Owner != 0 { // stored in a value that a function was given, such as an element's event handler
		return !s.IsAttached() && f.NodeAround(s.Decl().Scope) != 0
	}
	return p.Kind != 0 && (p.Kind != index.InBind || f.Binds[p.Row].Kind == ir.Assign) && !f.IsCast(p) && s.Decl().Decorators == 0
}

func (e *tasks) relateTypes(fn index.Def, types value.Set) {
	for _, t := range types {
		if t.IsOurs() && t.Decl().IsNode() {
			e.link(Edge{Site: -1, From: fn.ID, Kind: graph.TypeUses}, Target{Def: t.Def})
		}
		for _, arg := range t.Args {
			e.relateTypes(fn, arg)
		}
	}
}

func (e *tasks) relateBase(s index.Def, base *value.Value) {
	ed := Edge{Site: -1, From: s.ID, Kind: graph.Inherits, Confidence: confidenceOf(base)}
	if (base.IsContract() || base.Is(value.Extended)) && s.Decl().Kind != kindOfDecl(base) {
		ed.Kind = graph.Implements
	}
	if base.IsOutside() {
		e.link(ed, Target{Kind: ExternalTarget, Name: base.QualifiedName()})
	} else if base.Kind == value.Instance && base.Decl().IsNode() {
		e.link(ed, Target{Def: base.Def})
	}
}

func kindOfDecl(v *value.Value) ir.DeclKind {
	if v.File == nil {
		return ir.Module
	}
	return v.Decl().Kind
}
