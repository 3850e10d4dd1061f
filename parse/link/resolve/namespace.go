package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// fromNamespaces returns what the namespaces that reopen a unit offer under a name to a file,
// which if nil is that of the pass.
//
//	namespace db { void open(); }  // a.cc
//	db::open();                    // b.cc
func (e *names) fromNamespaces(key string, from *index.File, name string, sp space) value.Set {
	var found, private value.Set
	for a := range e.reopenings(key, from, name, &found) {
		entries := e.view.Member(a.Def, name)
		b := &a.File.AllBinds[entries[0].Bind]
		if b.Kind == ir.Link && a.Decl().Type != 0 && a.File != e.orAsker(from) {
			continue
		}
		switch values := e.variable(a.File, entries, use{}, sp); {
		case values == nil:
		case b.Flags&ir.Internal == 0 || a.Decl().Type != 0 && a.File == e.orAsker(from):
			if found = value.Present(found.Union(values)); values.Any(func(v *value.Value) bool { return v.Kind == value.Module }) {
				return found // every part of a namespace gives the same
			}
		case e.view.Includes(e.orAsker(from), a.File):
			private = value.Present(private.Union(values))
		}
	}
	if private != nil && !e.orAsker(from).Rules.Overloading || private.Any(func(v *value.Value) bool { return v.Kind != value.Function }) {
		return private
	}
	if private != nil {
		found = value.Present(private.Union(found))
	}
	path := index.NamespacePath(key)
	if path != nil && sp != typeSpace { // defined outside it: `void db::open() {}`
		for _, a := range e.view.Listed(index.Listing{Kind: index.MembersNamed, Owner: path[len(path)-1], Name: name}, nil) {
			if e.resolve(a.File, a.Decl().Owner, typeSpace).Any(func(v *value.Value) bool { return v.Kind == value.Module && v.Name == key }) {
				found = found.Union(e.declared(a.Def))
			}
		}
	}
	if found == nil && path != nil {
		for _, a := range e.view.Listed(index.Listing{Kind: index.NamespacesImporting, Owner: key}, nil) {
			if found == nil && e.view.Includes(e.orAsker(from), a.File) {
				found = e.fromWildcards(a.File, a.Decl().Body, name, sp, nil)
			}
		}
	}
	return found
}
