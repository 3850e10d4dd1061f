package index

import (
	"path"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// listSuppliers files the functions whose results are handed to the parameters of some name.
func (f *File) listSuppliers() {
	keepsThem := slices.ContainsFunc(f.Marks, func(m ir.Mark) bool { return m.Kind == ir.TakesSupplies || m.Kind == ir.SharedSupplies })
	for _, m := range f.Marks {
		s := Def{f, m.Decl}
		switch m.Kind {
		case ir.SharedSupplies:
			f.list(Listing{Kind: SharingWith, Owner: path.Dir(f.Path)}, s, "")
		case ir.Supplier, ir.StandingSupplier:
			name := f.KeyText(m.Named)
			if f.list(Listing{SuppliersIn, f.Path, name}, s, s.Name()); name != s.Name() {
				f.list(Listing{Kind: RenamedSuppliers, Name: name}, s, s.Name())
			}
			if m.Kind == ir.StandingSupplier && (keepsThem || s.IsMember()) {
				f.list(Listing{Kind: StandingSuppliers, Owner: f.Path}, s, name)
			} else if m.Kind == ir.StandingSupplier {
				f.list(Listing{Kind: StandingSuppliers}, s, name)
			}
			if !f.Test && !s.IsMember() {
				f.list(Listing{Kind: SuppliersIn, Name: name}, s, s.Name())
			}
		}
	}
}
