package resolve

import (
	"iter"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// This file finds what a macro declares, under Rules.TextualInclusion. A file cannot know that of a
// macro in another, so it lists what it passes, and the name is built here.

// maxMade is how many functions that are made of one word are tried.
const maxMade = 64

// orMade returns what a look-up of a name has found. If that is nothing, or only prototypes, it
// returns what a macro declares under the name, if any does.
func (e *names) orMade(found value.Set, f *index.File, name string, sp space) value.Set {
	if !f.Rules.TextualInclusion || f.Prelude || sp == typeSpace || found != nil && (!onlyPrototypes(found) || found.Any(isMacro)) {
		return found
	}
	made := e.madeFunctions(f, name)
	if made == nil && found == nil && sp == symbolSpace {
		made = e.listedConstants(f, name)
	}
	if made == nil {
		return found
	}
	return made
}

// madeFunctions returns the functions whose heads a macro spells with a name.
//
//	#define COMMAND(name) int run_##name(void)  // command.h
//	COMMAND(build) { … }                        // run_build
func (e *names) madeFunctions(from *index.File, name string) (found value.Set) {
	for word := range stretchesOf(name) {
		for _, row := range upTo(&e.cells, e.view.Listed(index.Listing{Kind: index.MadeOf, Name: word}, nil), maxMade, value.TooManyDeclarations) {
			if row.Decl().Kind != ir.Function || row.File.Test && !from.Test {
				continue
			}
			if slices.ContainsFunc(e.headsOf(row.Def), func(h head) bool { return h.name == name && (!h.private || e.view.Includes(from, row.File)) }) {
				found = found.Union(e.declared(row.Def))
			}
		}
	}
	if len(found) > 1 {
		return e.nearest(found, from)
	}
	return found
}

// head is what a macro makes of a function.
type head struct {
	name    string
	private bool
}

// headsOf returns one for each definition of the macro that spells the head of a function.
func (e *names) headsOf(fn index.Def) (heads []head) {
	use := call{File: fn.File, ID: e.view.NamingCall(fn)}
	name := fn.File.LastName(use.ID)
	for _, macro := range e.boundIn(e.inSight(fn.File, name), fn.File, name, callSpace).Filter(isMacro) {
		if made := headOf(macro, use); made != "" {
			heads = append(heads, head{made, macro.Decl().Is(ir.Static) || fn.Decl().Is(ir.Internal)})
		}
	}
	return heads
}

func (r resolver) MadeNames(fn index.Def) (names []string) {
	if r.ask(index.Expr{File: fn.File}); fn.File.Rules.TextualInclusion && r.view.NamingCall(fn) != 0 {
		for _, h := range r.names.headsOf(fn) {
			names = append(names, h.name)
		}
	}
	return names
}

// headOf returns the name that one use of a macro gives a function, or "".
func headOf(macro *value.Value, use call) string {
	var name strings.Builder
	for _, part := range macro.File.List(macro.Decl().Head) {
		switch x, args := macro.File.Exprs[part], use.arguments(); {
		case x.Kind == ir.String:
			name.WriteString(macro.File.KeyText(part))
		case int(x.A) < len(args) && args[x.A] != 0:
			name.WriteString(use.File.KeyText(args[x.A]))
		default:
			return ""
		}
	}
	return name.String()
}

// maxWords is how many words a name may have for its parts to be tried.
const maxWords = 6

// stretchesOf yields a name, and each run of its words if it could be a function's: run_build, run and build.
func stretchesOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var starts, ends []int
		for i := range len(name) {
			follows := i > 0 && name[i-1] != '_'
			turns := follows && name[i] >= 'A' && name[i] <= 'Z' && name[i-1] >= 'a'
			if follows && name[i] == '_' || turns {
				ends = append(ends, i)
			}
			if name[i] != '_' && (!follows || turns) {
				starts = append(starts, i)
			}
		}
		if !yield(name) || len(starts) > maxWords || strings.ToUpper(name) == name {
			return
		}
		for _, start := range starts {
			for _, end := range append(ends, len(name)) {
				if start < end && end-start < len(name) && !yield(name[start:end]) {
					return
				}
			}
		}
	}
}

// listedConstants returns the items of that name in the lists of which a file sees an enum made.
//
//	OP(LOAD) OP(STORE)      // ops.h
//	enum {                  // machine.h
//	#define OP(name) name,
//	#include "ops.h"
//	};
func (e *names) listedConstants(from *index.File, name string) (found value.Set) {
	for _, row := range e.view.Listed(index.Listing{Kind: index.MadeOf, Name: name}, nil) {
		if row.Decl().Kind == ir.Enum && e.view.Includes(from, row.File) && len(e.inSight(from, ir.Enumerated+row.Name())) > 0 {
			found = found.Union(e.members.own(row.Def, name, symbolSpace))
		}
	}
	return found
}

// inUnitOrMacro is inUnit for a name that a file writes. A macro or an alias that the file sees comes
// before what another file defines, unless it sees a declaration of that too.
func (e *names) inUnitOrMacro(key string, f *index.File, name string, sp space) value.Set {
	found := e.inUnit(key, f, name, sp)
	if !f.Rules.TextualInclusion || sp != callSpace || !found.Any(isDefinition) {
		return found
	}
	files := slices.Clip(e.view.IncludedBinders(f, name))
	if len(e.view.Bound(f, 0, name)) > 0 {
		files = append(files, f)
	}
	if len(files) == 0 || slices.ContainsFunc(files, func(h *index.File) bool { return e.view.Shares(h, name) }) ||
		found.Any(func(v *value.Value) bool { return v.File != nil && e.view.Includes(f, v.File) }) {
		return found
	}
	if macros := e.boundIn(files, f, name, sp).Filter(func(v *value.Value) bool {
		return isMacro(v) || v.Kind == value.Function && v.Def.Name() != name
	}); len(macros) > 0 {
		return macros
	}
	return found
}
