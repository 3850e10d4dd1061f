package join

import (
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// layout lays out each repository as it is alone, so that none sees another's files. Only
// a name that one takes for external is offered to the others. Its paths and units are qualified.
type layout struct {
	plans   []*plan // sorted by name
	named   map[string]*plan
	offered map[string][]*plan
	// rivals holds the first publishers of the contested names that a repository beyond plans publishes.
	rivals map[string][]string

	publications sync.Map // of each name that was asked for and may be offered, a *publications
}

func newLayout(plans []*plan, rivals map[string][]string) *layout {
	l := &layout{plans: plans, named: make(map[string]*plan, len(plans)), offered: map[string][]*plan{}, rivals: rivals}
	for _, p := range plans {
		l.named[p.name] = p
		for _, name := range p.offers {
			l.offered[name] = append(l.offered[name], p)
		}
	}
	return l
}

// publications is what the repositories give for a name.
type publications struct {
	publishers []string    // those whose unit has files, in order
	filled     []ir.Target // one for each of them
	empty      []ir.Target // units without files, which only lead to others
}

// published returns the publications of a name, or nil if there can be none.
func (l *layout) published(name string) *publications {
	var offers [][]*plan
	for end := 1; end <= len(name); end++ {
		if end == len(name) || name[end-1] == '.' || name[end-1] == '/' {
			if plans := l.offered[name[:end]]; plans != nil {
				offers = append(offers, plans)
			}
		}
	}
	if offers == nil {
		return nil
	}
	if known, ok := l.publications.Load(name); ok {
		return known.(*publications)
	}
	plans, found := slices.Concat(offers...), &publications{}
	slices.SortFunc(plans, func(a, b *plan) int { return strings.Compare(a.name, b.name) })
	for _, p := range slices.Compact(plans) {
		if t := p.within(p.Publishes(name)); p.filled[t.Unit] {
			found.publishers, found.filled = append(found.publishers, p.name), append(found.filled, t)
		} else if t.Unit != "" {
			found.empty = append(found.empty, t)
		}
	}
	l.publications.Store(name, found)
	return found
}

// enoughRivals is how many publishers of a name make it contested, whoever asks.
const enoughRivals = 3

// areRivals reports whether more than one of some publishers is not the asker.
func areRivals(publishers []string, asker string) bool {
	return len(publishers) >= enoughRivals || len(publishers) == 2 && !slices.Contains(publishers, asker)
}

// lookup is the answer to a question, and how it came about.
type lookup struct {
	ir.Target
	external  string // what the asking repository alone takes it for, if another provides it
	contested bool   // several do, so it stays external
	filled    bool   // the unit has files
}

// answer offers a name to the other repositories. A unit with no files gives way to one that has some.
func (l *layout) answer(q question) lookup {
	own := lookup{Target: q.own, filled: q.own.Unit != "" && l.named[q.asker].filled[q.own.Unit]}
	found := l.published(q.name)
	if found == nil {
		return own
	}
	if areRivals(found.publishers, q.asker) || areRivals(l.rivals[q.name], q.asker) {
		own.external, own.contested = q.name, true
		return own
	}
	isOthers := func(t ir.Target) bool {
		name, _ := unqualify(t.Unit)
		return name != q.asker
	}
	if i := slices.IndexFunc(found.filled, isOthers); i >= 0 {
		return lookup{Target: found.filled[i], external: q.name, filled: true}
	}
	if i := slices.IndexFunc(found.empty, isOthers); i >= 0 && q.own.Unit == "" {
		return lookup{Target: found.empty[i], external: q.name}
	}
	return own
}

func (l *layout) split(file ir.Source) (*plan, ir.Source) {
	name, path := unqualify(file.Path)
	file.Path = path
	return l.named[name], file
}

// Unit implements ir.Layout.
func (l *layout) Unit(file ir.Source) string {
	p, file := l.split(file)
	return qualify(p.name, p.Unit(file))
}

// Resolve implements ir.Layout.
func (l *layout) Resolve(file ir.Source, path string) ir.Target {
	return l.ResolveAs(file, path, ir.StaticImport)
}

// ResolveAs implements ir.Conditional.
func (l *layout) ResolveAs(file ir.Source, path string, kind ir.ImportKind) ir.Target {
	p, file := l.split(file)
	return l.answer(p.askImport(file, path, kind)).Target
}

// Child implements ir.Layout.
func (l *layout) Child(unit, member string) ir.Target {
	name, key := unqualify(unit)
	p := l.named[name]
	if p == nil { // a prelude's
		return ir.Target{}
	}
	return l.answer(p.askChild(key, member)).Target
}

// Root implements ir.Layout.
func (l *layout) Root(file ir.Source, first string) ir.Target {
	p, file := l.split(file)
	if p != nil {
		return l.answer(p.askRoot(file, first)).Target
	}
	// A prelude asks, and is answered as any repository would be.
	if t := l.plans[0].Root(ir.Source{}, first); t.Unit == "" {
		return t
	}
	return ir.Target{External: first}
}

// Ambient implements ir.Ambience.
func (l *layout) Ambient(file ir.Source) []ir.Target {
	p, file := l.split(file)
	ambience, ok := p.Publisher.(ir.Ambience)
	if !ok {
		return nil
	}
	targets := slices.Clone(ambience.Ambient(file))
	for i, t := range targets {
		targets[i] = p.within(t)
	}
	return targets
}
