package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A dependency is the short hash of something that a pass read: a file, or a name
// that it sought in a unit or among attachments. Two that collide only cost a pass
// that was not needed.
type dependency uint32

const dependencyBits = 21

func dependOn(hash uint64) dependency { return dependency(hash >> (64 - dependencyBits)) }

// Seeds that set the kinds of dependency apart.
const (
	unitSeed       = 1
	attachedSeed   = 2
	vocabularySeed = 3 // and the next
)

func nameDependency(unit uint64, name string) dependency { return dependOn(mix(unit, hashOf(name))) }

// attachmentSpace is where the members attached to f's types are listed.
func (f *file) attachmentSpace() uint64 {
	if f.rules.UnitMembers {
		return mix(attachedSeed, f.unitHash)
	}
	return attachedSeed
}

type dependencySet [1 << dependencyBits / 64]uint64

func (s *dependencySet) has(d dependency) bool { return s[d/64]&(1<<(d%64)) != 0 }
func (s *dependencySet) add(d dependency)      { s[d/64] |= 1 << (d % 64) }

// question is a call of Layout.Child, or with no unit of Layout.Root, and its answer.
type question struct {
	asker      *file
	unit, name string
	answer     ir.Target
}

func (q question) put(layout ir.Layout) ir.Target {
	if q.unit == "" {
		return layout.Root(q.asker.Source(q.asker.path), q.name)
	}
	return layout.Child(q.unit, q.name)
}

// changes is what differs between two indexes.
type changes struct {
	everything bool
	dirty      dependencySet
	layouts    map[*ir.Family]ir.Layout // those that were made anew
}

// replace notes that a file changed, came (before is nil) or went (after is nil).
// Whoever found a name in it depends on the file; whoever would now find one, on the name.
func (c *changes) replace(before, after *file) {
	if before != nil {
		c.dirty.add(dependOn(before.hash))
	}
	if after == nil {
		c.dirty.add(nameDependency(before.unitHash, ""))
		return
	}
	had := map[string]bool{}
	if before != nil && before.unit == after.unit && before.Excluded == after.Excluded && before.passesOn() == after.passesOn() {
		for name := range before.offered() {
			had[name] = true
		}
	} else {
		c.dirty.add(nameDependency(after.unitHash, ""))
		if before != nil {
			c.dirty.add(nameDependency(before.unitHash, ""))
		}
		before = &file{}
	}
	for name := range after.offered() {
		if !had[name] {
			c.dirty.add(nameDependency(after.unitHash, name))
		}
	}
	for owner, members := range after.attachments {
		space := mix(after.attachmentSpace(), hashOf(owner))
		for _, m := range members {
			if !slices.ContainsFunc(before.attachments[owner], func(old attachment) bool { return old.name == m.name }) {
				c.dirty.add(nameDependency(space, m.name))
				c.dirty.add(nameDependency(space, anyMember))
			}
		}
	}
}

// affect reports whether something that p read may have changed.
func (c *changes) affect(p *pass) bool {
	if c.everything || slices.ContainsFunc(p.dependencies, c.dirty.has) {
		return true
	}
	layout := c.layouts[p.file.language.Family]
	return layout != nil && slices.ContainsFunc(p.questions, func(q question) bool { return q.put(layout) != q.answer })
}
