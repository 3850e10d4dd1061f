// Package layered has a map whose next version costs what differs, not what it holds.
//
// A version is a large base, which it shares with the versions around it, under a small layer of
// edits of its own. Once the layer has grown, the next version folds it into a new base.
package layered

import (
	"maps"
	"slices"
)

// Map is one version. Once it has been forked or shared it must not be changed, and it is then
// safe for concurrent use. The nil Map is empty.
type Map[K comparable, V any] struct {
	base  map[K]V
	edits map[K]edit[V] // nil while the base is its own
}

type edit[V any] struct {
	value   V
	deleted bool
}

// Of returns a Map that takes over a plain one.
func Of[K comparable, V any](plain map[K]V) *Map[K, V] { return &Map[K, V]{base: plain} }

// A layer is folded once it has more than a few edits, and one for every foldShare keys of the base.
const fewEdits, foldShare = 64, 16

// Fork returns the next version, to be changed.
func (m *Map[K, V]) Fork() *Map[K, V] {
	switch {
	case m == nil:
		return Of(map[K]V{})
	case m.edits == nil && len(m.base) > fewEdits:
		return &Map[K, V]{m.base, map[K]edit[V]{}}
	case m.edits != nil && len(m.edits) <= fewEdits+len(m.base)/foldShare:
		return &Map[K, V]{m.base, maps.Clone(m.edits)}
	}
	folded := maps.Clone(m.base)
	for key, e := range m.edits {
		if e.deleted {
			delete(folded, key)
		} else {
			folded[key] = e.value
		}
	}
	return Of(folded)
}

// Lookup returns the value of a key, and whether it has one.
func (m *Map[K, V]) Lookup(key K) (value V, ok bool) {
	if m == nil {
		return value, false
	}
	if len(m.edits) > 0 {
		if e, edited := m.edits[key]; edited {
			return e.value, !e.deleted
		}
	}
	value, ok = m.base[key]
	return value, ok
}

// Get returns the value of a key, or the zero value.
func (m *Map[K, V]) Get(key K) V {
	value, _ := m.Lookup(key)
	return value
}

// Set gives a key a value.
func (m *Map[K, V]) Set(key K, value V) {
	if m.edits == nil {
		m.base[key] = value
	} else {
		m.edits[key] = edit[V]{value: value}
	}
}

// Delete removes a key.
func (m *Map[K, V]) Delete(key K) {
	if _, below := m.base[key]; m.edits == nil {
		delete(m.base, key)
	} else if below {
		m.edits[key] = edit[V]{deleted: true}
	} else {
		delete(m.edits, key)
	}
}

// Regroup returns the next version of a Map of lists, which may be nil. The lists of the keys of
// come, which it takes over, lose the items that are gone and gain those of come. If order is not
// nil it sorts them, as it must have the lists of both.
func Regroup[K comparable, V any](m *Map[K, []V], come map[K][]V, gone func(V) bool, order func(a, b V) int) *Map[K, []V] {
	if m == nil {
		return Of(come)
	} else if len(come) == 0 {
		return m
	}
	next := m.Fork()
	for key, added := range come {
		old := m.Get(key)
		list := make([]V, 0, len(old)+len(added))
		for len(added) > 0 && order != nil {
			at, _ := slices.BinarySearchFunc(old, added[0], order)
			list, old, added = append(appendStaying(list, old[:at], gone), added[0]), old[at:], added[1:]
		}
		if list = append(appendStaying(list, old, gone), added...); len(list) > 0 {
			next.Set(key, list)
		} else {
			next.Delete(key)
		}
	}
	return next
}

func appendStaying[V any](list, items []V, gone func(V) bool) []V {
	for _, item := range items {
		if !gone(item) {
			list = append(list, item)
		}
	}
	return list
}
