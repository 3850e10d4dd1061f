package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// value is what is known of what an expression gives. It never changes. Of nil nothing is known, and it is clean.
type value struct {
	taints []taint
	// parts take the place of what the taints say lies under their keys. That of anyKey adds to every item.
	parts     []part
	functions []uint64 // the keys of those that it may be, or hold
	sketch
	items  int32 // one more than the length of a list, if that is known
	weight int32 // how many taints and parts it has, at any depth
	depth  uint8
	labels flow.Label
	// isListener says that its functions are the methods of an object, which a library may keep and call later.
	isListener bool
	isCut      bool // some taints were dropped
}

type part struct {
	key   key
	value *value
}

// maxWeight bounds one value. Past it, its deepest parts are no longer told apart.
const maxWeight = 600

var nothing value

// get returns v, which may be nil, to be read.
func (v *value) get() *value {
	if v == nil {
		return &nothing
	}
	return v
}

// seal finishes a value.
func (v value) seal() *value {
	var cut bool
	v.taints, cut = bounded(v.taints, maxTaints)
	v.isCut, v.weight, v.depth = v.isCut || cut, int32(len(v.taints)), 0
	for _, p := range v.parts {
		inner := p.value.get()
		v.weight, v.depth, v.isCut = v.weight+1+inner.weight, max(v.depth, inner.depth+1), v.isCut || inner.isCut
	}
	switch {
	case v.weight == 0 && v.kind == unknown && v.items == 0 && v.labels == 0 && v.functions == nil && !v.isCut:
		return nil
	case v.depth > maxDepth || v.weight > maxWeight:
		return v.cutAt(v.depth - 1)
	}
	sealed := v // so that only this way allocates
	return &sealed
}

// flattened returns v with no parts below some depth.
func (v *value) flattened(depth uint8) *value {
	if v.get().depth <= depth {
		return v
	}
	return v.cutAt(depth)
}

// cutAt is flattened for a value that is deeper.
func (v value) cutAt(depth uint8) *value {
	parts := v.parts
	if depth > 0 {
		v.parts = make([]part, len(parts))
		for i, p := range parts {
			v.parts[i] = part{p.key, p.value.flattened(depth - 1)}
		}
		return v.seal()
	}
	v.taints, v.parts, v.items = append(make([]taint, 0, max(len(v.taints), min(int(v.weight)-len(parts), maxTaints))), v.taints...), nil, 0
	var around [2 * maxDepth]key
	for _, p := range parts {
		v.taints = p.value.addMerged(v.taints, 0, append(around[:0], p.key))
	}
	return v.seal()
}

// lightened returns a value of about some weight at most, with shorter paths and fewer levels. Its own parts stay apart.
func (v *value) lightened(most int32) *value {
	if v.get().weight <= most {
		return v
	}
	for depth := v.depth; v.weight > most && depth > 1; depth-- {
		v = v.flattened(depth - 1)
	}
	light, each := *v, max(fewTaints, int(most)/(len(v.parts)+1))
	light.parts = nil
	light.taints, light.isCut = boundedToo(v.taints, each, v.isCut)
	room := most - int32(len(light.taints))
	for _, p := range v.parts {
		if inner := *p.value.get(); len(inner.taints) > each {
			inner.taints, inner.isCut = boundedToo(inner.taints, each, inner.isCut)
			p.value = inner.seal()
		}
		if room -= 1 + p.value.get().weight; room >= 0 {
			light.parts = append(light.parts, p)
		} else {
			light.items, light.isCut = 0, light.isCut || p.value.hasTaints()
		}
	}
	return light.seal()
}

// fewTaints is how many a part of a value keeps, however light that must be.
const fewTaints = 4

func tainted(taints ...taint) *value { return value{taints: taints}.seal() }

// whole returns the value that is all of a slot.
func whole(s slot, at *step) *value { return tainted(taint{trail{from: s}, at}) }

// isTainted reports whether v, or any part of it, has a taint that passes a test.
func (v *value) isTainted(test func(*taint) bool) bool {
	for i := range v.get().taints {
		if test(&v.taints[i]) {
			return true
		}
	}
	return slices.ContainsFunc(v.get().parts, func(p part) bool { return p.value.isTainted(test) })
}

func (v *value) hasTaints() bool { return v.isTainted(func(*taint) bool { return true }) }

// addDerived adds to a list the taints of something that is made of all of v.
func (v *value) addDerived(list []taint, method key) []taint {
	return v.addMerged(list, method, make([]key, 0, 2*maxDepth))
}

// addMerged is addDerived for a value that lies under some keys of what the thing is made of.
func (v *value) addMerged(list []taint, method key, around []key) []taint {
	for _, t := range v.get().taints {
		t = t.derive(method)
		t.enclosure = t.enclosure.below(around)
		list = withBoundedTaint(list, t)
	}
	for _, p := range v.get().parts {
		list = p.value.addMerged(list, 0, append(around, p.key))
	}
	return list
}

// derive returns something that is made of all of v, by the method of a key if that is not zero.
func (v *value) derive(method key) *value {
	return value{taints: v.addDerived(make([]taint, 0, min(v.get().weight, maxTaints)), method), isCut: v.get().isCut}.seal()
}

// find returns the part that is listed under a key.
func (v *value) find(k key) (*value, bool) {
	for _, p := range v.get().parts {
		if p.key.is(k) {
			return p.value, true
		}
	}
	return nil, false
}

// inherent returns what the taints of v say lies under some keys.
func (v *value) inherent(keys ...key) *value {
	taints, isShared := v.get().taints, true
	for i, t := range v.get().taints {
		below := t.along(keys)
		if isShared && below != t {
			taints, isShared = append(make([]taint, 0, len(taints)), taints[:i]...), false
		}
		if !isShared {
			taints, _ = withTaint(taints, below)
		}
	}
	return value{taints: taints, isCut: v.get().isCut}.seal()
}

// under returns what reading v under a key gives.
func (v *value) under(k key) *value {
	if v == nil {
		return nil
	}
	if k == anyKey {
		var all gathering
		if len(v.taints) > 0 || v.items == 0 {
			all.add(v.inherent(k))
		}
		for _, p := range v.parts {
			all.add(p.value)
		}
		return all.value
	}
	if found, ok := v.find(k); ok {
		return found
	} else if rest, ok := v.find(anyKey); ok && k.isItem() {
		return join(v.inherent(k), rest)
	}
	return v.inherent(k)
}

func (v *value) along(keys []key) *value {
	if v, keys = v.descend(keys); len(keys) > 0 {
		return v.inherent(keys...)
	}
	return v
}

// descend reads keys for as long as parts answer for them. What lies under the rest is inherent in the value that it returns.
func (v *value) descend(keys []key) (_ *value, rest []key) {
	for len(keys) > 0 && slices.ContainsFunc(v.get().parts, func(p part) bool { return keys[0].reaches(p.key) }) {
		v, keys = v.under(keys[0]), keys[1:]
	}
	return v, keys
}

// with returns v after a store at the end of some keys. Unless that is certain, the old value may remain.
func (v *value) with(keys []key, stored *value, isCertain bool) *value {
	if len(keys) == 0 {
		if isCertain {
			return stored
		}
		return join(v, stored)
	}
	k := keys[0]
	old, isListed := v.find(k)
	if !isListed && k != anyKey && (len(keys) > 1 || !isCertain) {
		old = v.under(k)
	}
	now := old.with(keys[1:], stored, k != anyKey && isCertain || k == anyKey && !isListed)
	if isListed && now == old {
		return v
	}
	changed := *v.get()
	if changed.parts = slices.Clone(changed.parts); isListed {
		changed.parts[slices.IndexFunc(changed.parts, func(p part) bool { return p.key.is(k) })].value = now
	} else if changed.items = 0; now != nil || len(changed.taints) > 0 || len(changed.parts) > 0 {
		changed.parts = append(changed.parts, part{k, now})
	}
	return changed.seal()
}

// maxItems is the most of a list's that are told apart.
const maxItems = 32

func listOf(items ...*value) *value {
	if len(items) > maxItems {
		var all gathering
		for _, item := range items {
			all.add(item)
		}
		return listWith(all.value)
	}
	list := value{items: int32(len(items)) + 1}
	for i, item := range items {
		list.parts = append(list.parts, part{keyAt(i), item})
	}
	return list.seal()
}

// listWith returns a list of any length, each of whose items may be some value.
func listWith(item *value) *value { return value{parts: []part{{anyKey, item}}}.seal() }

// elements returns those of a list whose length is known.
func (v *value) elements() (items []*value, known bool) {
	for i := range v.get().items - 1 {
		items = append(items, v.under(keyAt(int(i))))
	}
	return items, v.get().items > 0
}

// appended returns a list with one more item.
func (v *value) appended(item *value) *value {
	if items, known := v.elements(); known && len(v.taints) == 0 {
		return listOf(append(items, item)...)
	}
	return v.with([]key{anyKey}, item, false)
}

// shuffled returns a list with the items of v, at any positions.
func (v *value) shuffled() *value {
	if v.get().parts == nil {
		return v.unsure()
	}
	return listWith(v.under(anyKey))
}

// mapped returns v with each taint changed, at any depth.
func (v *value) mapped(change func(taint) taint) *value {
	if !v.hasTaints() {
		return v
	}
	changed := *v
	changed.taints, changed.parts = make([]taint, 0, len(v.taints)), slices.Clone(v.parts)
	for _, t := range v.taints {
		changed.taints, _ = withTaint(changed.taints, change(t))
	}
	for i, p := range v.parts {
		changed.parts[i].value = p.value.mapped(change)
	}
	return changed.seal()
}

func (v *value) marked(m mark) *value {
	if m == (mark{}) {
		return v
	}
	return v.mapped(func(t taint) taint { t.mark = t.mark.then(m.ofParts()); return t }).shaped(m)
}

// shaped returns v with what a mark says of its shape, which does not hold for its parts.
func (v *value) shaped(m mark) *value {
	if m.sets&flow.Shapes == 0 || len(v.get().taints) == 0 {
		return v
	}
	known := *v
	known.taints = slices.Clone(v.taints)
	for i := range known.taints {
		known.taints[i].mark.sets |= m.sets & flow.Shapes
	}
	return &known
}

// passed returns v after it has passed a spot. Its parts passed theirs when they were stored.
func (v *value) passed(at spot) *value {
	if len(v.get().taints) == 0 {
		return v
	}
	moved := *v
	moved.taints = slices.Clone(v.taints)
	for i := range moved.taints {
		moved.taints[i].step = moved.taints[i].step.to(at, nil, false)
	}
	return &moved
}

// unsure returns v as something that other code may have changed, so that no branch is ruled out by it.
func (v *value) unsure() *value {
	if !v.get().isSure {
		return v
	}
	loose := *v
	loose.isSure = false
	return &loose
}

func (v *value) sketched(s sketch) *value {
	if v.get().sketch == s {
		return v
	}
	drawn := *v.get()
	drawn.sketch = s
	return drawn.seal()
}

func (v *value) labelled(labels flow.Label) *value {
	if v.get().labels|labels == v.get().labels {
		return v
	}
	known := *v.get()
	known.labels |= labels
	return known.seal()
}

// maxFunctions is the most that one value is known to be.
const maxFunctions = 16

// join returns what is known of something that is one of two values. That is a itself if b says nothing new.
func join(a, b *value) *value {
	if a == b {
		return a
	}
	x, y := a.get(), b.get()
	both := *x
	both.sketch, both.isCut, both.isListener = x.either(y.sketch), x.isCut || y.isCut, x.isListener || y.isListener
	both.labels = (x.labels|y.labels)&^flow.RefusesEntities | x.labels&y.labels
	if x.items != y.items {
		both.items = 0
	}
	differs := both.sketch != x.sketch || both.labels != x.labels || both.items != x.items || both.isCut != x.isCut
	for i, owned := 0, false; i < len(y.taints); i++ {
		if !isCovered(both.taints, &y.taints[i].trail) {
			if !owned {
				both.taints, owned = append(make([]taint, 0, len(x.taints)+len(y.taints)-i), x.taints...), true
			}
			both.taints, _ = withTaint(both.taints, y.taints[i])
			differs = true
		}
	}
	for _, f := range y.functions {
		if !slices.Contains(both.functions, f) && len(both.functions) < maxFunctions {
			both.functions, differs = append(slices.Clip(both.functions), f), true
		}
	}
	if parts, changed := joinParts(x, y); changed {
		both.parts, differs = parts, true
	}
	if !differs {
		return a
	}
	return both.seal()
}

func joinParts(x, y *value) (parts []part, changed bool) {
	parts = x.parts
	side := func(v *value, k key) *value {
		if k == anyKey {
			rest, _ := v.find(k)
			return rest
		}
		return v.under(k)
	}
	for i, p := range x.parts {
		if i < len(y.parts) && y.parts[i] == p {
			continue
		}
		if both := join(p.value, side(y, p.key)); both != p.value {
			if !changed {
				parts, changed = slices.Clone(parts), true
			}
			parts[i].value = both
		}
	}
	for i, p := range y.parts {
		if i < len(x.parts) && x.parts[i].key == p.key {
			continue
		} else if _, ok := x.find(p.key); ok {
			continue
		}
		old := side(x, p.key)
		if both := join(old, p.value); both != old || len(y.taints) > 0 && p.key != anyKey && !coversAll(x.taints, y.taints) {
			parts, changed = append(slices.Clip(parts), part{p.key, both}), true
		}
	}
	return parts, changed
}

func coversAll(list, others []taint) bool {
	return !slices.ContainsFunc(others, func(t taint) bool { return !isCovered(list, &t.trail) })
}

// gathering joins any number of values.
type gathering struct {
	value *value
	any   bool
}

func (g *gathering) add(v *value) {
	if g.any {
		v = join(g.value, v)
	}
	g.value, g.any = v, true
}

// digest returns a hash of all that v says, the ways of its taints too.
func (v *value) digest() uint64 {
	if v == nil {
		return 0
	}
	h := index.Mix(v.sketch.digest(), uint64(v.items)<<16|uint64(v.labels)<<8|uint64(index.OneIf(v.isCut)<<1|index.OneIf(v.isListener)))
	for _, t := range v.taints {
		h = index.Mix(index.Mix(h, t.step.digest()), t.digest())
	}
	for _, p := range v.parts {
		h = index.Mix(index.Mix(h, uint64(p.key)), p.value.digest())
	}
	for _, f := range v.functions {
		h = index.Mix(h, f)
	}
	return h
}

func (t *trail) digest() uint64 {
	h := index.Mix(t.from.owner, uint64(t.from.number)<<24|uint64(t.from.kind)<<16|uint64(t.form)<<8|uint64(t.confidence))
	for _, k := range t.path.keys() {
		h = index.Mix(h, uint64(k))
	}
	h = index.Mix(index.Mix(h, uint64(t.enclosure.picked)), uint64(t.enclosure.within))
	return index.Mix(h, uint64(t.mark.sets)<<32|uint64(t.mark.clears))
}
