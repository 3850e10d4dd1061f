package boundary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// catalog is all that the packages of one family lead to.
type catalog struct {
	state    *link.State
	registry string
	packages []publication            // the shortest name first
	units    map[string][]*index.File // without their tests, unless they have nothing else
	entries  map[index.Def]*entry
	room     int // for members
	isCut    bool
}

// publication is a name by which a unit is imported.
type publication struct{ name, unit string }

// entry is what the resolver says of a holder or a function.
type entry struct {
	members []member
	bases   []index.Def
	results []resolve.Held
}

// member is one of a holder.
type member struct {
	resolve.Member
	overloads []overload // one for each of Runs, or none if there is no choice
}

// Types that inherit many members, and modules that pass many on, would give more names than there is
// code. No more of those are taken past this many members, and so many for each declaration.
const baseMembers, membersPerDeclaration = 100_000, 20

// lot is how many entries are made between two looks at that bound.
const lot = 2048

func newCatalog(s *link.State, visit link.Visitor, layout ir.Publisher, files []*index.File) (*catalog, error) {
	c := &catalog{state: s, registry: layout.Registry(), units: map[string][]*index.File{}, entries: map[index.Def]*entry{}, room: baseMembers}
	for _, f := range files {
		c.units[f.Unit], c.room = append(c.units[f.Unit], f), c.room+membersPerDeclaration*len(f.Decls)
	}
	for unit, all := range c.units {
		if shipped := slices.DeleteFunc(slices.Clone(all), func(f *index.File) bool { return index.Def{File: f}.IsTest() }); len(shipped) > 0 {
			c.units[unit] = shipped
		}
	}
	names := slices.Concat(layout.Offers(), layout.Spellings())
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(depth(a)-depth(b), len(a)-len(b), strings.Compare(a, b)) })
	var due []index.Def
	for _, name := range slices.Compact(names) {
		if strings.HasSuffix(name, ".") || strings.HasSuffix(name, "/") {
			continue
		}
		if unit := layout.Publishes(name).Unit; c.units[unit] != nil {
			c.packages, due = append(c.packages, publication{name, unit}), c.add(due, index.Def{File: c.units[unit][0]})
		}
	}
	for room := c.room; len(due) > 0; {
		now := slices.Clone(due[:min(len(due), lot)])
		due, c.isCut = due[len(now):], room < 0
		if err := c.fill(visit, now, !c.isCut); err != nil {
			return nil, err
		}
		for _, d := range now {
			room, due = room-len(c.entries[d].members), c.follow(due, c.entries[d])
		}
	}
	return c, nil
}

// depth counts the segments of an external name.
func depth(name string) int {
	return strings.Count(name, ".") + strings.Count(name, "/") + strings.Count(name, "::")
}

// parts returns what has the members of a holder: for a module, each file of its unit.
func (c *catalog) parts(holder index.Def) []index.Def {
	if holder.ID != 0 {
		return []index.Def{holder}
	}
	parts := make([]index.Def, len(c.units[holder.File.Unit]))
	for i, f := range c.units[holder.File.Unit] {
		parts[i].File = f
	}
	return parts
}

// add gives a declaration an entry, which is then due, unless it has one.
func (c *catalog) add(due []index.Def, d index.Def) []index.Def {
	if d.File == nil || d.File.Prelude || c.entries[d] != nil {
		return due
	}
	for _, part := range c.parts(d) {
		if c.entries[part] == nil {
			c.entries[part], due = &entry{}, append(due, part)
		}
	}
	return due
}

// follow adds what an entry leads to.
func (c *catalog) follow(due []index.Def, e *entry) []index.Def {
	for _, base := range e.bases {
		due = c.add(due, base)
	}
	for _, h := range e.results {
		due = c.add(due, h.Def)
	}
	for _, m := range e.members {
		for _, t := range m.Named {
			due = c.add(due, t.Def)
		}
		for _, h := range m.Holds {
			due = c.add(due, h.Def)
		}
	}
	return due
}

// fill asks the resolver about some declarations, on all cores.
func (c *catalog) fill(visit link.Visitor, defs []index.Def, wholesale bool) error {
	var files []*index.File
	byFile := map[*index.File][]index.Def{}
	for _, d := range defs {
		if byFile[d.File] = append(byFile[d.File], d); len(byFile[d.File]) == 1 {
			files = append(files, d.File)
		}
	}
	return visit(files, func(i int, r resolve.Resolver) {
		further := furtherMembers(r, files[i])
		for _, d := range byFile[files[i]] {
			e := c.entries[d]
			e.bases, e.results = r.Bases(d), r.Results(d)
			for _, m := range r.Members(d, wholesale, further[d]) {
				e.members = append(e.members, member{m, overloadsOf(r, m)})
			}
		}
	})
}

// furtherMembers returns the names that a file binds in each of its namespaces, or stores in a holder at its top.
//
//	app.listen = function () {}
func furtherMembers(r resolve.Resolver, f *index.File) map[index.Def][]string {
	names := map[index.Def][]string{}
	for _, en := range f.Entries {
		if b := &f.AllBinds[en.Bind]; en.Home > 0 && f.Scopes[en.Home].Kind == ir.NamespaceScope && b.Flags&ir.Internal == 0 {
			holder := index.Def{File: f, ID: f.Scopes[en.Home].Decl}
			names[holder] = append(names[holder], f.Str(b.Name))
		}
	}
	add := func(holder ir.ExprID, name string) {
		if !f.Rules.FixedMembers && f.Exprs[holder].Kind != ir.Self && !f.IsLocal(f.ScopeOf(holder)) {
			for _, t := range r.TypeOf(index.Expr{File: f, ID: holder}).Items {
				names[t.Def] = append(names[t.Def], name)
			}
		}
	}
	for _, d := range f.Decls {
		if d.Kind == ir.Function && d.Owner != 0 {
			add(d.Owner, f.Str(d.Name))
		}
	}
	for _, store := range f.Stores {
		if target := f.Exprs[store.Target]; target.Kind == ir.Member {
			add(target.X(), f.LastName(store.Target))
		}
	}
	return names
}
