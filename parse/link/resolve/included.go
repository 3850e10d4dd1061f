package resolve

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// fromIncluded is fromWildcards for the top scope of a file with Rules.TextualInclusion.
func (e *names) fromIncluded(f *index.File, name string, sp space, accept filter) value.Set {
	weak := accept.apply(e.boundIn(e.view.IncludedBinders(f, name), f, name, sp))
	if weak != nil && !onlyPrototypes(weak) {
		return weak
	}
	for _, from := range e.usedNamespaces(f) {
		if found := accept.apply(e.offered(from, name, sp)); found != nil && !onlyPrototypes(found) {
			return found
		} else if found != nil {
			weak = weak.Union(found)
		}
	}
	return weak
}

// usedNamespaces returns what a file, and those that it includes, import wholesale besides files.
func (e *names) usedNamespaces(f *index.File) value.Set {
	return e.cells.Get(typeOfExpr, ^f.Hash, func() (sources value.Set) {
		for _, user := range append(e.view.IncludedImporters(f), f) {
			for row, w := range slices.Backward(user.Wildcards) {
				if w.Scope == 0 && !user.IsInclusion(int32(row)) {
					sources = sources.Union(e.wildcardSources(user, w))
				}
			}
		}
		return sources
	})
}

// boundIn returns what some files, which from includes, bind to a name. No compiler takes two
// definitions at once, so they are for different builds, and each counts.
//
//	#ifdef HAVE_EPOLL
//	#include "poll_epoll.c"   // static int wait(void) { … }
//	#else
//	#include "poll_select.c"  // static int wait(void) { … }
func (e *names) boundIn(files []*index.File, from *index.File, name string, sp space) (found value.Set) {
	var aliased value.Set // where these are defined says nothing of how near their aliases are
	isCommon := !e.view.File.IsForSomeBuilds()
	for _, f := range files {
		entries := e.view.Bound(f, 0, name)
		switch values := e.variable(f, entries, use{}, sp); {
		case values == nil:
		case len(files) > 1 && (isCommon || f.IsForSomeBuilds()) && slices.ContainsFunc(entries, func(en index.Entry) bool { return f.AllBinds[en.Bind].Kind == ir.Link }):
			found, aliased = value.Present(found), aliased.Union(values)
		default:
			found = value.Present(found.Union(values))
		}
	}
	if len(files) < 2 || len(found) < 2 && len(aliased) == 0 {
		return found
	}
	chosen := slices.Clip(e.nearest(found, from))
	switch {
	case isCommon && onlyPrototypes(found): // a macro may be defined again, so being farther does not rule it out
		chosen = chosen.Union(found.Filter(func(v *value.Value) bool { return !v.File.IsForSomeBuilds() }))
	case !isCommon && len(aliased) > 0: // a platform's alias takes the place of what is common
		chosen = chosen.Filter(func(v *value.Value) bool { return v.File != nil && v.File.IsForSomeBuilds() })
	}
	chosen = chosen.Union(aliased)
	if from.Rules.Overloading {
		return markOverloads(chosen)
	}
	return chosen
}

// linked seeks a name as a compiler and then a linker do, where there are no overloads: in what a
// file includes, and only for what that leaves open, in the other files of its unit.
func (e *names) linked(f *index.File, name string, sp space) value.Set {
	headers, bound := e.view.IncludedBinders(f, name), len(e.view.Bound(f, 0, name)) > 0
	if len(headers) > 0 || bound {
		return e.linkedThrough(headers, bound, f, name, sp)
	}
	if sp == typeSpace { // one that a header declares is likely to be what those who include f see
		isPrivate := func(v *value.Value) bool {
			includers, _ := e.view.Includers(v.File)
			return len(includers) == 0
		}
		if found := e.linkedThrough(nil, false, f, name, sp); !found.Filter((*value.Value).IsOurs).Any(isPrivate) {
			return found
		}
	}
	headers, partial := e.boundAround(f, name)
	found := e.linkedThrough(headers, false, f, name, sp)
	if partial {
		e.cells.Cut(value.TooManyDeclarations)
		return found.With(value.Inferred, 0)
	}
	return found
}

// maxIncluderDepth is how many steps back through those who include a file boundAround goes.
const maxIncluderDepth = 3

// boundAround returns the files that bind a name where f is included, for one that leaves it to
// those who include it. It is partial if they disagree, and there are more than were asked.
//
//	#define to_disk swap_bytes  // order.h includes nothing
func (e *names) boundAround(f *index.File, name string) (binders []*index.File, partial bool) {
	level, unasked, disagree := []*index.File{f}, false, false
	for depth := 0; depth < maxIncluderDepth && binders == nil; depth++ {
		var next []*index.File
		for _, inner := range level {
			includers, more := e.view.Includers(inner)
			if next, unasked = append(next, includers...), unasked || more; len(next) > index.FewIncluders {
				next, unasked = next[:index.FewIncluders], true
				break
			}
		}
		level = next
		for _, outer := range level {
			if !outer.Sees(f) || !outer.Sees(e.view.File) {
				continue
			}
			own := []*index.File{outer}
			if len(e.view.Bound(outer, 0, name)) == 0 {
				own = slices.DeleteFunc(e.view.IncludedBinders(outer, name), func(h *index.File) bool { return !h.Sees(f) })
			}
			isFirst := binders == nil
			for _, h := range own {
				if !slices.Contains(binders, h) {
					binders, disagree = append(binders, h), disagree || !isFirst && !e.view.Shares(h, name)
				}
			}
		}
	}
	return binders, unasked && disagree
}

// linkedThrough is linked, given the files in which f sees the name, and whether it binds that itself.
func (e *names) linkedThrough(headers []*index.File, bound bool, f *index.File, name string, sp space) value.Set {
	included := e.boundIn(headers, f, name, sp)
	if bound {
		headers = append(headers, f)
	}
	declared := slices.ContainsFunc(headers, func(h *index.File) bool { return e.view.Shares(h, name) })
	isNamesake := func(v *value.Value) bool { // an alias is none
		return isDefinition(v) && (v.Kind != value.Function || v.Def.Name() == name)
	}
	if included.Any(isNamesake) && (!declared || !included.Any(value.IsNamedFunction)) {
		if declared && included.Any((*value.Value).IsField) {
			return e.withRedeclarations(included, headers, name, sp)
		}
		return included
	}
	found := e.inUnit(f.Unit, f, name, sp)
	switch {
	case declared:
		found = e.preferImplementing(found, headers)
	case len(headers) > 0:
		// A macro or an alias with no prototype stands, except for a function beside it that it may be a fallback for.
		if found = found.Filter(func(v *value.Value) bool {
			return isDefinition(v) && v.File != nil && slices.ContainsFunc(headers, func(h *index.File) bool { return index.InOneFolder(h.Path, v.File.Path) })
		}); len(found) == 0 {
			return included
		}
	case found.Any(value.IsNamedFunction) && e.view.IncludesLibrary(f):
		// With no prototype of ours, it is the library's, and not a namesake in code that does without libraries.
		if found = found.Filter(func(v *value.Value) bool {
			return !value.IsNamedFunction(v) || index.InOneFolder(f.Path, v.File.Path) || e.view.IncludesLibrary(v.File) ||
				len(e.view.IncludedBinders(v.File, name)) == 0
		}); len(found) == 0 {
			return nil
		}
	}
	switch {
	case found == nil, !found.Any(isDefinition) && included.Any(func(v *value.Value) bool { return isMacro(v) || isDefinition(v) }):
		return included
	case included.Any(isNamesake):
		// #ifdef TRACING
		// void trace(void);                  // defined in trace.c
		// #else
		// static inline void trace(void) {}
		return slices.Clip(included).Union(found.Filter(isDefinition))
	case included.Any(isMacro):
		return preferDefinitions(slices.Clip(found).Union(included.Filter(isMacro)))
	}
	return found
}

// preferImplementing drops the functions whose files include none of the headers that announce them,
// if one in another folder does. Those for one platform stay: they may be the only ones for it.
func (e *names) preferImplementing(found value.Set, headers []*index.File) value.Set {
	isRival := func(v *value.Value) bool {
		return value.IsNamedFunction(v) && isDefinition(v) && !v.File.IsForSomeBuilds()
	}
	implements := func(v *value.Value) bool {
		return slices.ContainsFunc(headers, func(h *index.File) bool { return e.view.Includes(v.File, h) })
	}
	rivals := found.Filter(isRival)
	if len(rivals) < 2 {
		return found
	}
	sure := rivals.Filter(implements)
	return found.Filter(func(v *value.Value) bool {
		return len(sure) == 0 || !isRival(v) || sure.Any(func(s *value.Value) bool { return index.InOneFolder(s.File.Path, v.File.Path) })
	})
}

// withReplacements returns the functions that a file defines under a name, with those that stand
// in their place in other builds: for a Weak one, or for a private one that is also announced.
func (e *names) withReplacements(f *index.File, name string, sp space, own value.Set) value.Set {
	if own.Any((*value.Value).IsField) && e.view.Shares(f, name) {
		return e.withRedeclarations(own, append(e.view.IncludedBinders(f, name), f), name, sp)
	}
	isFirm := func(v *value.Value) bool { return !value.IsNamedFunction(v) || !v.Decl().Is(ir.Weak|ir.Internal) }
	if len(own) == 0 || own.Any(isFirm) || !e.view.Shares(f, name) {
		return own
	}
	return slices.Clip(own).Union(e.inUnit(f.Unit, f, name, sp).Filter(func(v *value.Value) bool { return isDefinition(v) && !isWeak(v) }))
}

// withRedeclarations returns what a variable holds, with what it holds in the other files that
// declare it: those that are or include one of some files which do.
//
//	extern void (*hook)(void);   // hook.h
//	void (*hook)(void) = start;  // hook.c
func (e *names) withRedeclarations(held value.Set, files []*index.File, name string, sp space) value.Set {
	_, binders := e.view.Binders(files[0].Unit, name)
	for _, other := range binders {
		if other.Sees(e.view.File) && slices.ContainsFunc(files, func(f *index.File) bool { return e.view.Includes(other, f) }) {
			e.view.Touch(other)
			held = slices.Clip(held).Union(e.variable(other, e.view.Bound(other, 0, name), use{}, sp))
		}
	}
	return held
}

func isMacro(v *value.Value) bool { return v.Kind == value.Function && v.Decl().Is(ir.Macro) }

func isWeak(v *value.Value) bool { return v.Kind == value.Function && v.Decl().Is(ir.Weak) }

// preferDefinitions drops prototypes and macros if there is a definition. The macro of one
// platform gives way only to a definition for that platform.
func preferDefinitions(found value.Set) value.Set {
	if !found.Any(isDefinition) {
		return found
	}
	return found.Filter(func(v *value.Value) bool {
		return isDefinition(v) || isMacro(v) && v.File.IsForSomeBuilds() &&
			!found.Any(func(d *value.Value) bool {
				return isDefinition(d) && d.File != nil && d.File.Excluded == v.File.Excluded
			})
	})
}

// preferPublished drops the functions that a Published namesake shows to be another program's.
// That namesake must include a header through which the caller knows the name.
//
//	size_t strlen(const char *s) { … }  // boot/string.c: serves only the code in boot
//	size_t strlen(const char *s) { … }  // lib/string.c
//	EXPORT_SYMBOL(strlen);
func (e *names) preferPublished(found value.Set, from *index.File) value.Set {
	isPublished := func(v *value.Value) bool { return v.Kind == value.Function && v.Decl().Is(ir.Published) && !isWeak(v) }
	return found.Filter(func(v *value.Value) bool {
		if v.Kind != value.Function || v.Decl().Is(ir.Published|ir.Weak|ir.Internal) || index.InOrBelowFolder(from.Path, v.File.Path) {
			return true
		}
		return !found.Any(func(p *value.Value) bool {
			return isPublished(p) && cmp.Or(p.File.Excluded, v.File.Excluded) == v.File.Excluded &&
				slices.ContainsFunc(e.view.IncludedBinders(from, p.Def.Name()), func(h *index.File) bool { return e.view.Includes(p.File, h) })
		})
	})
}

// sharedValues is variable for the entries that the other files of a unit can see. Another build
// may have the name as a macro, or private.
func (e *names) sharedValues(f *index.File, entries []index.Entry, sp space) (found value.Set) {
	isPrivate := func(en index.Entry) bool { return f.AllBinds[en.Bind].Flags&ir.Internal != 0 }
	if !slices.ContainsFunc(entries, isPrivate) {
		return e.variable(f, entries, use{}, sp)
	}
	for i := range entries {
		if isPrivate(entries[i]) {
			continue
		} else if values := e.variable(f, entries[i:i+1], use{}, sp); values != nil {
			found = value.Present(found.Union(values))
		}
	}
	return found
}
