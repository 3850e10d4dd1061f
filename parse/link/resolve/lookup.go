package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// onlyPrototypes reports whether s only announces functions or types that are defined elsewhere,
// if at all: `int open(void);`, `struct node;`.
func onlyPrototypes(s value.Set) bool {
	return len(s) > 0 && !s.Any(func(v *value.Value) bool { return !isPrototype(v) })
}

func isPrototype(v *value.Value) bool {
	return (v.Kind == value.Function || v.Kind == value.Class) && v.Decl().Is(ir.Stub|ir.Macro) && v.Implementation() == v.Def && !v.IsMember()
}

func isDefinition(v *value.Value) bool { return !v.IsOutside() && !isPrototype(v) }

// outer seeks a name beyond the scopes of its file.
func (e *names) outer(f *index.File, name string, sp space) value.Set {
	return e.cells.In(f, outerByName+memo.Topic(sp), index.Mix(f.Hash, index.HashOf(name)), func() value.Set {
		if i, ok := e.view.SelfNamed(f, name); ok {
			return value.Present(e.imported(f, i))
		}
		var found value.Set
		switch {
		case f.Prelude:
		case f.Rules.TextualInclusion && !f.Rules.Overloading:
			found = e.linked(f, name, sp)
		default:
			found = e.inUnitOrImported(f, name, sp)
		}
		if found == nil {
			found = e.beyondUnit(f, name, sp, nil)
		}
		found = e.orMade(found, f, name, sp)
		if found == nil && !f.Prelude {
			found = e.rootIn(f, e.view.Root(f, name), name, sp)
		}
		if found == nil && !ir.IsGiven(name) {
			found = e.unknownName(f, name)
		}
		return found
	})
}

// inUnitOrImported seeks a name in the unit of a file. A definition that the file imports
// wholesale may be private to those who do, and then comes first.
func (e *names) inUnitOrImported(f *index.File, name string, sp space) value.Set {
	found := e.inUnitOrMacro(f.Unit, f, name, sp)
	if found == nil || !onlyPrototypes(found) && (!f.Rules.UnitsSpanPrograms || f.Rules.Overloading) {
		return found
	}
	imported := e.fromWildcards(f, 0, name, sp, nil)
	isNamesake := func(v *value.Value) bool { // an alias is none
		return isDefinition(v) && (v.Kind != value.Function || v.Def.Name() == name)
	}
	if imported.Any(isNamesake) || (imported.Any(isMacro) || imported.Any(isDefinition)) && !found.Any(isDefinition) {
		return imported
	}
	return found
}

// beyondUnit seeks a name in what a file imports wholesale, and among the builtins.
func (e *names) beyondUnit(f *index.File, name string, sp space, accept filter) value.Set {
	ambient := func(near bool) value.Set {
		for _, t := range f.Ambient {
			isMixedIn := t.File != "" && t.Member != ""
			if t.Near != near || isMixedIn && ir.IsGiven(name) {
				continue
			}
			for _, from := range e.target(t) {
				if found := accept.apply(e.offered(from, name, sp)); found != nil && isMixedIn {
					return found.With(value.Inferred, 0) // it is mixed in as the program runs
				} else if found != nil {
					return found
				}
			}
		}
		return nil
	}
	found := ambient(true)
	if found == nil {
		found = e.fromWildcards(f, 0, name, sp, accept)
	}
	if found == nil {
		found = ambient(false)
	}
	if found == nil {
		found = accept.apply(e.global(name, sp))
	}
	return found
}

// unknownName says where a name that nothing binds may come from.
//
//	from tkinter import *
//	Button()  # tkinter.Button
func (e *names) unknownName(f *index.File, name string) value.Set {
	var libraries value.Set
	for _, w := range f.Wildcards {
		if !w.Textual && (w.Scope != f.Exports || f.Exports == 0) {
			libraries = libraries.Union(e.wildcardSources(f, w).Filter((*value.Value).IsOutside))
		}
	}
	for _, t := range f.Ambient {
		libraries = libraries.Union(e.target(t).Filter((*value.Value).IsOutside))
	}
	if first, _ := utf8.DecodeRuneInString(name); f.Rules.CasedWildcards {
		libraries = libraries.Filter(func(v *value.Value) bool { return isTypeName(v.QualifiedName()) != unicode.IsUpper(first) })
	}
	libraries = value.Preferring(libraries, func(v *value.Value) bool {
		return e.libraries.traits(&value.Value{Kind: value.External, Name: v.QualifiedName() + f.Rules.Separator + name}) != 0
	})
	switch {
	case len(libraries) == 1:
		return value.One(value.Value{Kind: value.External, Name: libraries[0].QualifiedName() + f.Rules.Separator + name, Flags: looseUnless(f.Rules.UnknownIsExternal)})
	case f.Rules.UnknownIsExternal || f.Prelude || len(libraries) > 1:
		return value.One(value.Value{Kind: value.External, Name: name, Flags: looseUnless(f.Rules.CompleteImports || f.Prelude)})
	}
	return nil
}

func looseUnless(firm bool) value.Flags {
	if firm {
		return 0
	}
	return value.Loose
}

func (e *names) global(name string, sp space) value.Set {
	return e.cells.Get(builtinByName+memo.Topic(sp), index.HashOf(name), func() value.Set {
		for _, f := range e.view.Globals() {
			if found := e.inFile(f, name, sp); found != nil {
				return found
			}
		}
		return nil
	})
}

func (e *names) builtin(name string, sp space) value.Set {
	if found := e.global(name, sp); found != nil || name == "" {
		return found
	}
	return value.One(value.Value{Kind: value.External, Name: name})
}

func (e *names) builtinInstance(name string) value.Set {
	return e.cells.Get(builtinByName+spaces, index.HashOf(name), func() value.Set { return e.types.instances(e.builtin(name, typeSpace)) })
}

func (e *names) imported(f *index.File, i int32) value.Set {
	found := e.target(f.Targets[i])
	if len(found) == 1 && found[0].Kind == value.Module && f.Rules.DefaultExport != "" {
		return found.Union(e.inUnit(found[0].Name, nil, ir.WholeModule, valueSpace))
	}
	return found
}

// rootIn is target for what a Layout says that a name means, which need not be a type.
func (e *names) rootIn(f *index.File, t ir.Target, name string, sp space) value.Set {
	switch {
	case t.File != "" && t.Member != "":
		return e.offeredByFile(t, sp).With(value.Inferred, 0)
	case t.Member == "" || f.Rules.SeparateTypeNames:
		return e.target(t)
	case t.External != "":
		return e.members.of(e.target(ir.Target{External: t.External}), t.Member, sp)
	}
	found := e.inUnit(t.Unit, nil, t.Member, sp)
	if len(found) == 0 || t.Member == name && !strings.Contains(name, ".") {
		return found
	}
	return found.With(value.Inferred, 0) // it was put there as the program ran
}

// offeredByFile returns the Member of a target's File.
func (e *names) offeredByFile(t ir.Target, sp space) value.Set {
	if f := e.view.Included(t); f != nil {
		return e.variable(f, e.view.Bound(f, f.Exports, t.Member), use{}, sp)
	}
	return nil
}

func (e *names) target(t ir.Target) value.Set {
	switch {
	case t.File != "" && t.Member != "":
		return e.offeredByFile(t, valueSpace)
	case t.File != "":
		if f := e.view.Included(t); f != nil {
			return value.One(value.Value{Kind: value.Module, Name: t.Unit, Def: index.Def{File: f}})
		}
	case t.Member != "":
		return e.inUnit(t.Unit, nil, t.Member, typeSpace)
	case t.Unit != "":
		return value.One(value.Value{Kind: value.Module, Name: t.Unit})
	case t.External != "":
		return value.One(value.Value{Kind: value.External, Name: t.External})
	}
	return nil
}

// inFile returns what one file offers under a name.
func (e *names) inFile(f *index.File, name string, sp space) value.Set {
	if found := e.variable(f, e.view.Bound(f, f.Exports, name), use{}, sp); found != nil {
		return found
	}
	return e.fromWildcards(f, f.Exports, name, sp, nil)
}

// maxVariants bounds how many definitions of one type or variable, for different
// builds, are followed. Functions have no such bound.
const maxVariants = 3

// inUnit returns what the files of a unit offer under a name. The asker, if it is
// one of them, has looked at its own.
func (e *names) inUnit(key string, asker *index.File, name string, sp space) value.Set {
	u, binders := e.view.Binders(key, name)
	var found value.Set
	variants := 0
	for f := range e.inOrder(binders, asker, name, &found) {
		e.view.Touch(f)
		if f == asker || !f.Sees(e.view.File) || asker != nil && !f.Sees(asker) {
			continue
		}
		entries := e.view.Bound(f, f.Exports, name)
		for len(entries) > 1 && f.Rules.OpenOverloads && f.AllBinds[entries[0].Bind].Kind == ir.Link && !f.Rules.Reexports { // import a.Request; fun Request(…)
			entries = entries[1:]
		}
		if len(entries) == 0 {
			continue
		}
		var values value.Set
		switch b := &f.AllBinds[entries[0].Bind]; {
		case f.Rules.TextualInclusion && len(entries) > 1 && u.HasSeveral():
			values = e.sharedValues(f, entries, sp)
		case b.Kind == ir.Link && !f.Rules.Reexports, b.Flags&ir.Internal != 0 && u.HasSeveral(): // an import is its file's alone
		default:
			values = e.variable(f, entries, use{}, sp)
		}
		if values == nil || sp == callSpace && f.Rules.SeparateTypeNames && len(values) == 1 && values[0].Kind == value.Module { // `mod peek; pub use free::*;`
			continue
		}
		if !f.Rules.UnitsSpanPrograms && sp != symbolSpace && !values.Any(func(v *value.Value) bool { return v.Kind == value.Function && !v.IsSignature() }) {
			if variants++; variants > maxVariants {
				e.cells.Cut(value.TooManyDeclarations)
				continue
			}
		}
		if found = value.Present(found.Union(values)); values.Any(func(v *value.Value) bool { return v.Kind == value.Module }) {
			break // every part of a namespace gives the same
		}
	}
	if added := e.fromNamespaces(key, asker, name, sp); added != nil {
		found = value.Present(found.Union(added))
	}
	if len(found) > 1 && u.Only() == nil {
		if found = e.nearest(found, asker); e.view.File.Rules.Overloading {
			found = markOverloads(found)
		}
	}
	for _, f := range u.PassOn {
		if found == nil && asker == nil {
			e.view.Touch(f)
			found = e.fromWildcards(f, f.Exports, name, sp, nil)
		}
	}
	return found
}
