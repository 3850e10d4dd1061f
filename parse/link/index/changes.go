package index

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A dependency is a short hash. Two that collide only cost a pass that was not needed.
type dependency = uint32

// isDetail is set in a dependency on one part of a file.
const isDetail dependency = 1 << 31

func dependOn(hash uint64) dependency { return dependency(hash >> 33) }

// Seeds that set the kinds of dependency apart.
const (
	unitSeed = (iota + 1) << 8
	anyUnitSeed
	listingSeed
	wholeSeed
	vocabularySeed
	importsSeed
	firstSeed
	includesSeed
	includersSeed
	boundSeed
	localSeed
	membersSeed
	rosterSeed
	countSeed
	constructorsSeed
	declSeed
	returnsSeed
	exprSeed
)

func nameDependency(space uint64, name string) dependency { return dependOn(Mix(space, HashOf(name))) }

func unitHash(key string) uint64 { return Mix(unitSeed, HashOf(key)) }

// importsDependency is on which files there are, and which each imports wholesale.
var importsDependency = nameDependency(importsSeed, "")

// question is a call of Layout.Child, or with no unit of Layout.Root, and its answer.
type question struct {
	asker      *ir.Source
	unit, name string
	answer     ir.Target
}

func (q question) put(layout ir.Layout) ir.Target {
	if q.unit == "" {
		return layout.Root(*q.asker, q.name)
	}
	return layout.Child(q.unit, q.name)
}

// Reads is what one pass read of an index.
type Reads struct {
	family                *ir.Family
	dependencies, details []dependency
	questions             []question
}

// Positions says where the files of one index were in an older one.
type Positions struct {
	Was     []int32 // by file, the position of its path; negative if that is new
	Removed []int32 // those of the paths that have gone
}

// Changes is what differs between two indexes.
type Changes struct {
	Positions
	// Afresh says that a prelude or the modules of a build differ, so that nothing made of the older index is of use.
	Afresh bool
	dirty  Hashes
	// revised holds the files whose skeletons are the same, and details what differs in those.
	revised, details Hashes
	layouts          map[*ir.Family]ir.Layout // those that were made anew
}

// Affect reports whether something that was read of the older index may have changed.
func (c *Changes) Affect(r Reads) bool {
	return c.affectAnyFile(r) || c.details.Len() > 0 && c.revised.HasAny(r.dependencies) && c.details.HasAny(r.details)
}

// AffectAll is Affect for work that may have read all of each file that it touched, positions too.
func (c *Changes) AffectAll(r Reads) bool {
	return c.affectAnyFile(r) || c.revised.HasAny(r.dependencies)
}

func (c *Changes) affectAnyFile(r Reads) bool {
	if c.dirty.HasAny(r.dependencies) {
		return true
	}
	if len(c.layouts) == 0 {
		return false
	}
	layout := c.layouts[r.family]
	return layout != nil && slices.ContainsFunc(r.questions, func(q question) bool { return q.put(layout) != q.answer })
}

// revision is a file that changed, came (before is nil) or went (after is nil).
type revision struct {
	before, after *File
	// alike says that the two have one skeleton, and differ only in details and listings.
	alike             bool
	details, listings []dependency
}

// revise compares two versions of a file, and gives the later its keys.
func revise(before, after *File, workers int) revision {
	var outlines [2]*outline
	Each(2, workers, func(_, i int) { outlines[i] = startOutline([...]*File{before, after}[i]) })
	old, now := outlines[0], outlines[1]
	now.inherit(old)
	Each(2, workers, func(_, i int) { outlines[i].finish() })
	return revision{
		before, after, old.skeleton == now.skeleton && (after.Rules.TextualInclusion || sameImports(before, after)),
		differences(old.details, now.details, isDetail), differences(old.listings(), now.listings(), 0),
	}
}

// differences returns a dependency for each key that two tables of hashes do not agree on.
func differences(a, b map[uint64]uint64, kind dependency) (found []dependency) {
	common := 0
	for key, hash := range a {
		other, ok := b[key]
		if common += OneIf(ok); other != hash {
			found = append(found, dependOn(key)|kind)
		}
	}
	for key := range b {
		if common == len(b) {
			break
		} else if _, ok := a[key]; !ok {
			found = append(found, dependOn(key)|kind)
		}
	}
	return found
}

// note records a revision. Whoever found a name in its file depends on that; whoever would now find one, on the name.
func (c *Changes) note(r revision) {
	before, after := r.before, r.after
	if r.alike {
		c.revised.Add(dependOn(before.Hash))
		for _, d := range r.details {
			c.details.Add(d)
		}
	} else if before != nil {
		c.dirty.Add(dependOn(before.Hash))
	}
	inPlace := before != nil && after != nil && before.Unit == after.Unit && before.Program == after.Program &&
		before.Excluded == after.Excluded && before.passesOn() == after.passesOn()
	if !inPlace || !sameImports(before, after) {
		c.dirty.Add(importsDependency)
	}
	for _, d := range r.listings {
		c.dirty.Add(d)
	}
	for _, pair := range [...][2]*File{{before, after}, {after, before}} {
		f, other := pair[0], pair[1]
		if f == nil {
			continue
		}
		if !inPlace {
			c.dirty.Add(dependOn(f.Hash))
			for _, row := range f.listed {
				c.dirty.Add(dependOn(row.key))
			}
		}
		for name := range f.exported(true) {
			if !inPlace || !other.exports(name, true) {
				c.dirty.Add(nameDependency(anyUnitSeed, name))
			}
			if f.exports(name, false) && (!inPlace || !other.exports(name, false) ||
				f.onlyReopens(name) != other.onlyReopens(name) || f.Publishes(name) != other.Publishes(name)) {
				c.dirty.Add(nameDependency(f.UnitHash, name))
			}
		}
	}
}

// sameImports reports whether two files give the same closures and inclusions.
func sameImports(a, b *File) bool {
	source := func(f *File, w ir.Wildcard) (t ir.Target) {
		if x := f.Exprs[w.From]; x.Kind == ir.Imported {
			return f.Targets[x.A]
		}
		return ir.Target{Member: "?"}
	}
	included := func(f *File) []ir.Target {
		return slices.DeleteFunc(slices.Clone(f.Targets), func(t ir.Target) bool { return t.File == "" })
	}
	return slices.Equal(included(a), included(b)) && a.exports(ir.WholeModule, true) == b.exports(ir.WholeModule, true) &&
		slices.EqualFunc(a.Wildcards, b.Wildcards, func(x, y ir.Wildcard) bool {
			return (x.Scope == a.Exports) == (y.Scope == b.Exports) && source(a, x) == source(b, y)
		})
}

// compareUnits notes the units, among those of some revisions, that are not made up as they were.
func (c *Changes) compareUnits(before, after map[string]*Unit, revisions []revision) {
	paths := func(files []*File, most int) (paths []string) {
		for _, f := range files[:min(len(files), most)] {
			paths = append(paths, f.Path)
		}
		return paths
	}
	compared := map[string]bool{}
	for _, r := range revisions {
		for _, f := range [...]*File{r.before, r.after} {
			if f == nil || compared[f.Unit] {
				continue
			}
			compared[f.Unit] = true
			a, b := cmp.Or(before[f.Unit], &noUnit), cmp.Or(after[f.Unit], &noUnit)
			sameFirst := slices.Equal(paths(a.files, 1), paths(b.files, 1))
			if !sameFirst {
				c.dirty.Add(dependOn(Mix(f.UnitHash, firstSeed)))
			}
			if !a.HasSeveral() && !sameFirst || a.HasSeveral() != b.HasSeveral() || !slices.Equal(paths(a.PassOn, len(a.PassOn)), paths(b.PassOn, len(b.PassOn))) {
				c.dirty.Add(nameDependency(f.UnitHash, ""))
			}
		}
	}
}

// compareWholes notes the names whose wholes have other parts than they had.
func (c *Changes) compareWholes(before, after wholes) {
	for _, pair := range [...][2]wholes{{before, after}, {after, before}} {
		for name, outline := range pair[0].outline {
			if pair[1].outline[name] != outline {
				c.dirty.Add(nameDependency(wholeSeed, name))
			}
		}
	}
}
