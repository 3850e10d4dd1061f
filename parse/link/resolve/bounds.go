package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxInferred bounds how many inferred values are looked into. In `def close(x): x.flush()`,
// x may come from all over the program. Past the limit the call is reported as unresolved.
const maxInferred = 24

// tooMany reports whether a set has more inferred values than are looked into, and notes that cut.
func (e *flows) tooMany(s value.Set) bool {
	if len(s) <= maxInferred || len(s.Filter(func(v *value.Value) bool { return v.Is(value.Inferred | value.Indirect) })) <= maxInferred {
		return false
	}
	e.cells.Cut(value.TooManyValues)
	return true
}

// How many values of each sort a set keeps apart.
const (
	maxContainers = 4
	maxSources    = 12 // slots
	maxLibraries  = 6
	maxTypes      = 16
)

// bounded keeps a set small. Of too many constants or containers it keeps the types;
// of too many slots, libraries' values or inferred types, nothing: they say no more
// than not knowing does. Functions and declared types all stay.
func (e *flows) bounded(s value.Set) value.Set {
	if len(s) <= maxContainers {
		return s
	}
	var constants, containers, sources, libraries, types int
	for _, v := range s {
		switch {
		case v.Kind == value.Constant:
			constants++
		case v.Kind == value.Flowing:
			sources++
		case v.Identity != 0:
		case v.IsContainer():
			containers++
		case v.Kind == value.Foreign || v.Kind == value.External:
			libraries += index.OneIf(v.Is(value.Inferred | value.Loose))
		case v.Kind == value.Instance && v.Is(value.Inferred) && !v.File.Prelude:
			types++
		}
	}
	if constants <= value.MaxConstants && containers <= maxContainers && sources <= maxSources && libraries <= maxLibraries && types <= maxTypes {
		return s
	}
	if sources > maxSources {
		e.cells.Cut(value.TooManySources)
	}
	if libraries > maxLibraries || types > maxTypes || containers > maxContainers && s.Any(holdsUnseen) {
		e.cells.Cut(value.TooManyValues)
	}
	kept := 0
	return s.FlatMap(func(v *value.Value) value.Set {
		switch {
		case v.Kind == value.Constant && constants > value.MaxConstants:
			return e.widen(v)
		case v.Kind == value.Flowing && sources > maxSources:
			if kept++; kept > maxSources {
				return nil
			}
		case v.Identity != 0:
		case v.IsContainer() && containers > maxContainers && v.Kind == value.Tuple:
			return e.names.builtinInstance(e.view.File.Rules.Sequence).Like(v)
		case v.IsContainer() && containers > maxContainers:
			return value.One(value.Value{Kind: value.Instance, Def: v.Def, Flags: v.Flags & value.Inferred})
		case (v.Kind == value.Foreign || v.Kind == value.External) && libraries > maxLibraries && v.Is(value.Inferred|value.Loose),
			v.Kind == value.Instance && v.Is(value.Inferred) && !v.File.Prelude && types > maxTypes:
			return nil
		}
		return v.Alone()
	})
}

// holdsUnseen reports whether v is a container of which more is known than its type says.
func holdsUnseen(v *value.Value) bool { return v.IsContainer() && v.Identity == 0 }
