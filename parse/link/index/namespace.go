package index

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// ReopensNamespace reports whether s adds names to a namespace that spans files. Those names
// belong to the unit of that namespace, not to their file's.
//
//	namespace db { void open(); }             // a.cc
//	namespace db { void reset() { open(); } } // b.cc: the call reaches a.cc
func (s Def) ReopensNamespace() bool {
	d := s.Decl()
	return d.Kind == ir.Namespace && (d.Type != 0 || d.Is(ir.Partial) && !s.File.Rules.ReopenedTypes && !s.File.Prelude)
}

// The keys of the units that no Layout knows start, or are joined, with a byte that no
// Layout uses. Only this file reads them.
const (
	preludeMark   = "\x00"
	namespaceMark = "\x01"
)

// UnitAround returns the unit that the top-level names around a scope belong to.
func (f *File) UnitAround(scope ir.ScopeID) string {
	for s := (Def{f, f.Scopes[scope].Decl}); s.ID != 0; s = s.Parent() {
		if !s.ReopensNamespace() {
			continue
		}
		if x := f.Exprs[s.Decl().Type]; x.Kind == ir.Imported {
			return f.Targets[x.A].Unit
		}
		return f.UnitAround(s.Decl().Scope) + namespaceMark + s.Name()
	}
	return f.Unit
}

// NamespacePath returns the names of the namespaces that a unit is nested in, and its own.
// It is nil for a unit that the Layout knows.
func NamespacePath(unit string) []string {
	if _, path, nested := strings.Cut(unit, namespaceMark); nested {
		return strings.Split(path, namespaceMark)
	}
	return nil
}

// IsPreludeUnit reports whether a unit is that of a prelude's file.
func IsPreludeUnit(unit string) bool { return strings.HasPrefix(unit, preludeMark) }
