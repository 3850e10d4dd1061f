package index

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A dependency is a short hash. Two that collide only cost a pass that was not needed.
type dependency uint32

const dependencyBits = 21

func dependOn(hash uint64) dependency { return dependency(hash >> (64 - dependencyBits)) }

// Seeds that set the kinds of dependency apart.
const (
	unitSeed = (iota + 1) << 8
	anyUnitSeed
	listingSeed
	wholeSeed
	vocabularySeed
	importsSeed
)

func nameDependency(space uint64, name string) dependency { return dependOn(Mix(space, HashOf(name))) }

func unitHash(key string) uint64 { return Mix(unitSeed, HashOf(key)) }

// importsDependency is on which files there are, and which each includes or imports wholesale.
var importsDependency = nameDependency(importsSeed, "")

type dependencySet [1 << dependencyBits / 64]uint64

func (s *dependencySet) has(d dependency) bool { return s[d/64]&(1<<(d%64)) != 0 }
func (s *dependencySet) add(d dependency)      { s[d/64] |= 1 << (d % 64) }

// question is a call of Layout.Child, or with no unit of Layout.Root, and its answer.
type question struct {
	asker      *File
	unit, name string
	answer     ir.Target
}

func (q question) put(layout ir.Layout) ir.Target {
	if q.unit == "" {
		return layout.Root(q.asker.Source(q.asker.Path), q.name)
	}
	return layout.Child(q.unit, q.name)
}

// Reads is what one pass read of an index.
type Reads struct {
	family       *ir.Family
	dependencies []dependency
	questions    []question
}

// Changes is what differs between two indexes.
type Changes struct {
	everything bool
	dirty      dependencySet
	layouts    map[*ir.Family]ir.Layout // those that were made anew
}

// Affect reports whether something that was read of the older index may have changed.
func (c *Changes) Affect(r Reads) bool {
	if c.everything || slices.ContainsFunc(r.dependencies, c.dirty.has) {
		return true
	}
	layout := c.layouts[r.family]
	return layout != nil && slices.ContainsFunc(r.questions, func(q question) bool { return q.put(layout) != q.answer })
}

// replace notes that a file changed, came (before is nil) or went (after is nil).
// Whoever found a name in it depends on the file; whoever would now find one, on the name.
func (c *Changes) replace(before, after *File) {
	if before != nil {
		c.dirty.add(dependOn(before.Hash))
	}
	inPlace := before != nil && after != nil && before.Unit == after.Unit && before.Excluded == after.Excluded && before.passesOn() == after.passesOn()
	if !inPlace || !sameImports(before, after) {
		c.dirty.add(importsDependency)
	}
	rows := map[uint64]int{}
	for i, f := range [...]*File{before, after} {
		if f == nil {
			continue
		}
		if !inPlace {
			c.dirty.add(nameDependency(f.UnitHash, ""))
		}
		for _, row := range f.listed {
			rows[row.key] += 2*i - 1
		}
	}
	for key, added := range rows {
		if added != 0 || !inPlace {
			c.dirty.add(dependOn(key))
		}
	}
	if after == nil {
		return
	}
	for name := range after.exported(true) {
		if !inPlace || !before.exports(name, true) {
			c.dirty.add(nameDependency(anyUnitSeed, name))
		}
		if after.exports(name, false) && (!inPlace || !before.exports(name, false) || before.onlyReopens(name) != after.onlyReopens(name)) {
			c.dirty.add(nameDependency(after.UnitHash, name))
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

// compareWholes notes the names whose wholes have other parts than they had.
func (c *Changes) compareWholes(before, after wholes) {
	for _, pair := range [...][2]wholes{{before, after}, {after, before}} {
		for name, outline := range pair[0].outline {
			if pair[1].outline[name] != outline {
				c.dirty.add(nameDependency(wholeSeed, name))
			}
		}
	}
}
