package value

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Flatten returns the union of some sets.
func Flatten(sets []Set) Set {
	var out Set
	for _, s := range sets {
		out = out.Union(s)
	}
	return out
}

// Preferring returns the values that pass a test, or all if none does.
func Preferring(s Set, prefer func(*Value) bool) Set {
	if s.Any(prefer) {
		return s.Filter(prefer)
	}
	return s
}

// Set is everything that an expression is known to be; empty means unknown. Sets
// are shared, so one is extended only through Add, on a variable that began as nil.
type Set []*Value

const (
	// MaxSet is how many values a set holds. Whoever finds one full takes it to be cut.
	MaxSet = 256
	// MaxDepth is how deep type arguments go, so that `class Box<T> { Box<Box<T>> more; }` stays finite.
	MaxDepth = 6
	// MaxConstants is how many strings and numbers a set tells apart. Of more it keeps the types.
	MaxConstants = 8
)

// IsFull reports whether s may have refused a value.
func (s Set) IsFull() bool { return len(s) >= MaxSet }

// With is Value.With for each value.
func (s Set) With(added, removed Flags) Set {
	if !slices.ContainsFunc(s, func(v *Value) bool { return v.Flags&^removed|added != v.Flags }) {
		return s
	}
	if len(s) == 1 {
		return s[0].With(added, removed).Alone()
	}
	out := make(Set, 0, len(s))
	for _, v := range s {
		out = out.Add(v.With(added, removed))
	}
	return out
}

// Like returns s, marked as inferred if v is.
func (s Set) Like(v *Value) Set { return s.With(v.Flags&Inferred, 0) }

// Hash tells sets apart, and their orders.
func (s Set) Hash() (h uint64) {
	for _, v := range s {
		h = index.Mix(h, v.Hash)
	}
	return h
}

// Has reports whether s holds v.
func (s Set) Has(v *Value) bool {
	return slices.ContainsFunc(s, func(other *Value) bool { return other.Hash == v.Hash })
}

// Add returns s with v, unless it is full.
func (s Set) Add(v *Value) Set {
	if cap(s) == 0 {
		return v.Alone()
	} else if len(s) >= MaxSet || s.Has(v) {
		return s
	}
	return append(s, v)
}

// Union returns s with the values of other.
func (s Set) Union(other Set) Set {
	if len(s) == 0 {
		return slices.Clip(other)
	}
	for _, v := range other {
		s = s.Add(v)
	}
	return s
}

// Filter returns the values that pass a test.
func (s Set) Filter(keep func(*Value) bool) Set {
	if !slices.ContainsFunc(s, func(v *Value) bool { return !keep(v) }) {
		return slices.Clip(s)
	}
	var out Set
	for _, v := range s {
		if keep(v) {
			if out == nil {
				out = v.Alone()
			} else {
				out = append(out, v)
			}
		}
	}
	return out
}

// Any reports whether some value passes a test.
func (s Set) Any(test func(*Value) bool) bool { return slices.ContainsFunc(s, test) }

// FlatMap returns the union of f over s.
func (s Set) FlatMap(f func(*Value) Set) Set {
	var out Set
	for _, v := range s {
		out = out.Union(f(v))
	}
	return out
}

// One returns the set of one new value.
func One(v Value) Set { return Seal(v).alone[:] }

// Present marks a name that was found, even if nothing is known of its value.
func Present(s Set) Set {
	if s == nil {
		return Set{}
	}
	return s
}
