package index

import (
	"cmp"
	"slices"
	"sort"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Role is how an expression is used. The zero Role is as a value.
type Role struct {
	IsType bool
	Call   ir.ExprID // the call that it is the callee of; for a Pair, what it is an argument or an item of
	Passed ir.ExprID // the Call that it is an argument of
}

// RoleOf returns how an expression of f is used.
func (f *File) RoleOf(id ir.ExprID) Role { return f.roles()[id] }

func (f *File) indexRoles() []Role {
	roles := make([]Role, len(f.Exprs))
	asTypes := func(ids ...ir.ExprID) {
		for _, id := range ids {
			roles[id].IsType = true
		}
	}
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind != ir.Object {
			asTypes(d.Type, d.Owner)
			asTypes(f.List(d.Bases)...)
		}
	}
	for _, p := range f.Params {
		asTypes(p.Type)
	}
	for _, b := range f.AllBinds {
		asTypes(b.Type)
	}
	for id := len(f.Exprs) - 1; id > 0; id-- { // an expression comes after its parts
		x, role := f.Exprs[id], roles[id]
		if x.Kind == ir.Call || x.Kind == ir.New || x.Kind == ir.Apply || x.Kind == ir.Literal {
			for _, argument := range f.List(x.Items()) {
				if f.Exprs[argument].Kind == ir.Pair {
					roles[argument].Call = ir.ExprID(id)
				} else if x.Kind == ir.Call {
					roles[argument].Passed = ir.ExprID(id)
				}
			}
		}
		switch {
		case x.Kind == ir.Call:
			roles[x.X()].Call = ir.ExprID(id)
		case x.Kind == ir.Apply:
			roles[x.X()] = role
			asTypes(f.List(x.Items())...)
		case x.Kind == ir.Narrowed || x.Kind == ir.Excluded || x.Kind == ir.Guarded:
			roles[x.X()] = role
		case x.Kind == ir.New && f.Rules.SeparateTypeNames || x.Kind == ir.Meta || x.Kind == ir.Path || x.Kind == ir.Member && role.IsType:
			asTypes(x.X())
		case x.Kind == ir.Cast || x.Op == ir.IsA:
			asTypes(x.Y())
		case !role.IsType:
		case x.Kind == ir.Pair:
			asTypes(x.Y())
		case x.Kind == ir.Index || x.Kind == ir.Binary:
			asTypes(x.X(), x.Y())
		case x.Kind == ir.Union || x.Kind == ir.Tuple:
			asTypes(f.List(x.Items())...)
		}
	}
	roles[0] = Role{}
	return roles
}

// StoreTo returns the store whose target is an expression, or nil if that is only read.
func (f *File) StoreTo(target ir.ExprID) *ir.Store {
	if i, ok := f.stores()[target]; ok {
		return &f.Stores[i]
	}
	return nil
}

func (f *File) indexStores() map[ir.ExprID]int32 {
	stores := make(map[ir.ExprID]int32, len(f.Stores))
	for i, s := range f.Stores {
		stores[s.Target] = int32(i)
	}
	return stores
}

// SitesIn returns the sites in a declaration, those of the declarations within it included.
func (f *File) SitesIn(d ir.DeclID) []ir.Site {
	code := f.Decls[d].Code
	sites := f.orderedSites()
	from := func(row int32) int {
		return sort.Search(len(sites), func(i int) bool { return sites[i].Expr >= f.Stmts[row].At })
	}
	return sites[from(code.Start):from(code.End)]
}

func (f *File) orderSites() []ir.Site {
	return slices.SortedStableFunc(slices.Values(f.Sites), func(a, b ir.Site) int { return cmp.Compare(a.Expr, b.Expr) })
}

// IsAddressTaken reports whether a variable may be changed through a pointer to it:
//
//	path := "/default"; flag.StringVar(&path, "path", path, "")
func (f *File) IsAddressTaken(name ir.Str, home ir.ScopeID) bool {
	return slices.ContainsFunc(f.pointed()[name], func(use ir.Expr) bool {
		entries := f.EntriesOf(use)
		return len(entries) > 0 && entries[0].Home == home
	})
}

func (f *File) indexPointed() (pointed map[ir.Str][]ir.Expr) {
	for _, x := range f.Exprs {
		if x.Op == ir.AddressOf && f.Exprs[f.Plain(x.X())].Kind == ir.Name {
			name := f.Exprs[f.Plain(x.X())]
			put(&pointed, ir.Str(name.A), append(pointed[ir.Str(name.A)], name))
		}
	}
	return pointed
}
