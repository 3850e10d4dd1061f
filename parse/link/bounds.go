package link

// maxCrowd bounds how many inferred values are worth looking into.
const maxCrowd = 24

func isCrowd(s set) bool {
	return len(s) > maxCrowd && len(s.filter(func(v *value) bool { return v.is(inferred | indirect) })) > maxCrowd
}

// How many values of each sort a set keeps apart.
const (
	maxConstants  = 8
	maxContainers = 4
	maxSources    = 12 // slots
	maxLibraries  = 6
	maxTypes      = 16
)

// bounded keeps a set small. Of too many constants or containers it keeps the types;
// of too many slots, libraries' values or inferred types, nothing: they say no more
// than not knowing does. Functions and declared types all stay.
func (e *evaluator) bounded(s set) set {
	if len(s) <= maxContainers {
		return s
	}
	var constants, containers, sources, libraries, types int
	for _, v := range s {
		switch {
		case v.kind == constant:
			constants++
		case v.kind == flowing:
			sources++
		case v.identity != 0:
		case v.isContainer():
			containers++
		case v.kind == foreign || v.kind == external:
			libraries += isOne(v.is(inferred | loose))
		case v.kind == instance && v.is(inferred) && !v.file.prelude:
			types++
		}
	}
	if constants <= maxConstants && containers <= maxContainers && sources <= maxSources && libraries <= maxLibraries && types <= maxTypes {
		return s
	}
	kept := 0
	return s.flatMap(func(v *value) set {
		switch {
		case v.kind == constant && constants > maxConstants:
			return e.widen(v)
		case v.kind == flowing && sources > maxSources:
			if kept++; kept > maxSources {
				return nil
			}
		case v.identity != 0:
		case v.isContainer() && containers > maxContainers && v.kind == tuple:
			return e.builtinInstance(e.pass.file.rules.Sequence).like(v)
		case v.isContainer() && containers > maxContainers:
			return one(value{kind: instance, sym: v.sym, flags: v.flags & inferred})
		case (v.kind == foreign || v.kind == external) && libraries > maxLibraries && v.is(inferred|loose),
			v.kind == instance && v.is(inferred) && !v.file.prelude && types > maxTypes:
			return nil
		}
		return set{v}
	})
}

// isContainer reports whether v is a tuple, or a builtin whose content was inferred.
func (v *value) isContainer() bool {
	return v.kind == tuple && v.is(inferred) || v.kind == instance && v.file.prelude && (v.origin.file != nil || v.is(inferred) && len(v.args) > 0)
}
