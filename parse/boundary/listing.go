package boundary

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// maxListings is the most names under which the members of one holder are listed. Its others are aliases.
const maxListings = 3

// maxName is far longer than any external name that the resolver spells whole.
const maxName = 500

// naming is one name of a holder.
type naming struct {
	holder    index.Def
	name, pkg string
}

// The ways to come by a name. A holder's first listing is by the first of these that leads to it.
const (
	declaredThere = iota
	passedOn
	heldByValue
	ways
)

// lister gives the holders of a catalog their names.
type lister struct {
	*catalog
	*graph.Boundary
	queues     [ways][]naming
	listed     map[index.Def][]string
	met        map[naming]bool
	hasListing map[string]bool
}

// list adds the provisions and the aliases of the catalog to a boundary.
func (c *catalog) list(b *graph.Boundary) {
	l := lister{catalog: c, Boundary: b, listed: map[index.Def][]string{}, met: map[naming]bool{}, hasListing: map[string]bool{}}
	earlier, members := len(b.Aliases), 0
	for _, e := range c.entries {
		members += len(e.members)
	}
	b.Provisions = slices.Grow(b.Provisions, 2*members)
	for _, p := range c.packages {
		module := index.Def{File: c.units[p.unit][0]}
		l.provide(naming{module, p.name, p.name}, graph.AsPackage)
		l.meet(declaredThere, naming{module, p.name, p.name})
	}
	for way := 0; way < ways; {
		if len(l.queues[way]) == 0 {
			way++
			continue
		}
		next := l.queues[way][0]
		l.queues[way], way = l.queues[way][1:], 0
		l.name(next)
	}
	for _, a := range b.Aliases[earlier:] {
		if l.hasListing[a.Name] { // it has members of its own too, as a module with a default export does
			a.StandsFor, l.hasListing[a.Name] = a.Name, false
			b.Aliases = append(b.Aliases, a)
		}
	}
	if c.isCut {
		b.Cuts = append(b.Cuts, "provides: too many inherited or re-exported members, so some names in "+c.registry+" are left out")
	}
}

func (l *lister) meet(way int, n naming) {
	if n.holder.ID == 0 {
		n.holder = l.parts(n.holder)[0]
	}
	if e := l.entries[n.holder]; len(n.name) > maxName || n.holder.ID != 0 && e.members == nil && e.bases == nil {
		return
	}
	if key := (naming{holder: n.holder, name: n.name}); !l.met[key] {
		l.met[key], l.queues[way] = true, append(l.queues[way], n)
	}
}

// name lists a holder under its first name, and under a few that are shorter.
func (l *lister) name(n naming) {
	known := l.listed[n.holder]
	if known != nil && (len(known) == maxListings || depth(n.name) >= depth(known[0]) || n.name != plain.Replace(n.name)) {
		l.alias(n, known[0])
		if members := l.entries[n.holder].members; n.holder.ID == 0 { // an alias leads only to what follows it
			for _, m := range members {
				if m.Name == "" {
					l.member(listing{naming: n}, m)
				}
			}
		}
		return
	}
	l.listed[n.holder], l.hasListing[n.name] = append(known, n.name), true
	in := listing{n, l.isDescriptor(n.holder)}
	for m := range l.membersOf(n.holder) {
		l.room--
		l.member(in, m)
	}
}

// membersOf yields the members of a holder, and then those of its bases that none before hides.
func (l *lister) membersOf(holder index.Def) iter.Seq[member] {
	return func(yield func(member) bool) {
		type met struct {
			in   int
			runs []index.Def
		}
		seen := map[string][]met{}
		for i, from := range append([]index.Def{holder}, l.entries[holder].bases...) {
			if i > 0 && l.room < 0 {
				l.isCut = true
				return
			}
			for _, part := range l.parts(from) {
				for _, m := range l.entries[part].members {
					// The files of a module may each have the name, for different builds.
					if slices.ContainsFunc(seen[m.Name], func(other met) bool { return other.in < i || m.Runs != nil && slices.Equal(other.runs, m.Runs) }) {
						continue
					}
					if seen[m.Name] = append(seen[m.Name], met{i, m.Runs}); !yield(m) {
						return
					}
				}
			}
		}
	}
}

func (l *lister) alias(n naming, standsFor string) {
	if n.name != standsFor {
		l.Aliases = append(l.Aliases, graph.Alias{Channel: l.registry, Package: n.pkg, Name: n.name, StandsFor: standsFor})
	}
}

// listing is a holder under the name that its members are listed under.
type listing struct {
	naming
	isDescriptor bool
}

func (l *lister) member(in listing, m member) {
	rules, name := in.holder.File.Rules, in.name
	if m.Name != "" {
		name += rules.Separator + m.Name
	}
	// Where a call may construct, the resolver takes that of a capitalised name to do so.
	first, _ := utf8.DecodeRuneInString(index.LastSegment(name))
	called := name + "()"
	if unicode.IsUpper(first) && !rules.CallConverts && !rules.CapitalisedMembers {
		called = name
	}
	role, isType := graph.AsFunction, false
	if !m.IsFunction {
		role = graph.AsCallable
	}
	for _, t := range m.Named {
		way := passedOn
		if t.Def.File.Unit == in.holder.File.Unit || t.Kind == resolve.ModuleType && t.Def.Name() == m.Name {
			way = declaredThere
		}
		if l.entries[t.Def] == nil {
			continue
		}
		switch l.meet(way, naming{t.Def, name, in.pkg}); t.Kind {
		case resolve.ClassType:
			if isType = true; t.Def.Decl().IsNode() && !isPatchedIn(t, in.holder, m) {
				l.provide(naming{t.Def, name, in.pkg}, graph.AsType)
			}
			if !rules.FixedTypes || rules.CallConverts {
				l.meet(heldByValue, naming{t.Def, called, in.pkg})
			}
		case resolve.FunctionType:
			l.hold(l.entries[t.Def].results, called, in.pkg)
		}
	}
	l.hold(m.Holds, name, in.pkg)
	for _, fn := range m.Setters {
		l.provide(naming{fn, name, in.pkg}, graph.AsFunction).Pattern = whenSet
	}
	for i, fn := range m.Runs {
		isGetter := fn.Decl().Is(ir.Getter) || m.Setters != nil && !rules.Overloading
		switch n := (naming{fn, name, in.pkg}); {
		case isGetter && in.isDescriptor:
			l.provide(n, role).Pattern = whenReadDirectly
		case isGetter:
			l.provide(n, role).Pattern = whenRead
		case in.isDescriptor:
			l.provide(n, role).Pattern = whenDirect
		case m.overloads != nil:
			for rank, pattern := range m.overloads[i].patterns {
				p := l.provide(n, role)
				p.Pattern, p.Rank, p.Signature = pattern, int64(rank+1), m.overloads[i].signature
			}
		case isType && rules.CallConverts:
			l.provide(n, role).Pattern = whenMade
		default:
			l.provide(n, role)
		}
	}
}

// isPatchedIn reports whether a module's member is a class only because other code assigns it there, in place of the module's own.
func isPatchedIn(class resolve.Type, holder index.Def, m member) bool {
	f := holder.File
	isOwn := func(t resolve.Type) bool { return t.Kind == resolve.ClassType && t.Def.File.Unit == f.Unit }
	return holder.ID == 0 && !isOwn(class) && slices.ContainsFunc(m.Named, isOwn) && len(f.Bound(f.Exports, m.Name)) == 1
}

// hold names the values that a name has.
func (l *lister) hold(values []resolve.Held, name, pkg string) {
	for _, h := range values {
		n := naming{h.Def, name, pkg}
		if h.IsItem {
			n.name += "[]"
		}
		if h.Kind == resolve.OutsideType {
			l.alias(n, h.Name)
		} else if l.entries[h.Def] != nil {
			l.meet(heldByValue, n)
		}
	}
}

func (l *lister) provide(n naming, role graph.Capacity) *graph.Provision {
	l.Provisions = append(l.Provisions, graph.Provision{Port: imported(l.state, n.holder, l.registry, n.name), Role: role, Package: n.pkg})
	return &l.Provisions[len(l.Provisions)-1]
}
