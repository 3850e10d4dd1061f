package link

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// isDeclarationOnly reports whether s only promises functions or types that are
// defined elsewhere, if at all.
func isDeclarationOnly(s set) bool {
	return len(s) > 0 && !s.any(func(v *value) bool { return !isPromise(v) })
}

func isPromise(v *value) bool {
	return (v.kind == function || v.kind == class) && v.decl().Is(ir.Stub|ir.Macro) && v.implementation() == v.sym && !v.isMember()
}

func isDefinition(v *value) bool { return !v.isOutside() && !isPromise(v) }

// outer seeks a name beyond the scopes of its file.
func (e *evaluator) outer(f *file, name string, sp space) set {
	return e.memo(outerByName+topic(sp), mix(f.hash, hashOf(name)), func() set {
		if i, ok := f.selfNamed[name]; ok {
			return present(e.imported(f, i))
		}
		var found set
		if !f.prelude {
			found = e.inUnit(f.unit, f, name, sp)
		}
		// A definition in an included file may be private to those who include it.
		if found == nil || isDeclarationOnly(found) || f.rules.NearestDefinition && !f.rules.Overloading {
			included := e.fromWildcards(f, 0, name, sp, nil)
			isMacro := included.any(func(v *value) bool { return v.kind == function && v.decl().Is(ir.Macro) })
			isNamesake := func(v *value) bool { return isDefinition(v) && (v.kind != function || v.sym.name() == name) } // an alias is none
			if found != nil && (included.any(isNamesake) || (isMacro || included.any(isDefinition)) && !found.any(isDefinition)) {
				found = included
			}
		}
		if found == nil {
			found = e.beyondUnit(f, name, sp, nil)
		}
		if found == nil && !f.prelude {
			found = e.target(e.ask(question{asker: f, name: name}))
		}
		if found == nil {
			found = e.unknownName(f, name)
		}
		return found
	})
}

// beyondUnit seeks a name in what a file imports wholesale, and among the builtins.
func (e *evaluator) beyondUnit(f *file, name string, sp space, accept filter) set {
	ambient := func(near bool) set {
		for _, t := range f.ambient {
			for _, from := range e.target(t) {
				if t.Near != near {
					break
				} else if found := accept.apply(e.offered(from, name, sp)); found != nil {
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
func (e *evaluator) unknownName(f *file, name string) set {
	var libraries set
	for _, w := range f.Wildcards {
		if !w.Textual && (w.Scope != f.Exports || f.Exports == 0) {
			libraries = libraries.union(e.wildcardSources(f, w).filter((*value).isOutside))
		}
	}
	for _, t := range f.ambient {
		libraries = libraries.union(e.target(t).filter((*value).isOutside))
	}
	if first, _ := utf8.DecodeRuneInString(name); f.rules.ImplicitSelf && !f.rules.CapitalisedMembers { // types come from packages, and members from types
		libraries = libraries.filter(func(v *value) bool { return isTypeName(v.qualifiedName()) != unicode.IsUpper(first) })
	}
	libraries = preferring(libraries, func(v *value) bool {
		return e.interest(&value{kind: external, name: v.qualifiedName() + f.rules.Separator + name}) != 0
	})
	switch {
	case len(libraries) == 1:
		return one(value{kind: external, name: libraries[0].qualifiedName() + f.rules.Separator + name, flags: looseUnless(f.rules.UnknownIsExternal)})
	case f.rules.UnknownIsExternal || f.prelude || len(libraries) > 1:
		return one(value{kind: external, name: name, flags: looseUnless(f.rules.ClosedLibraries || f.prelude)})
	}
	return nil
}

func looseUnless(firm bool) flags {
	if firm {
		return 0
	}
	return loose
}

func (e *evaluator) global(name string, sp space) set {
	return e.memo(builtinByName+topic(sp), hashOf(name), func() set {
		for _, f := range e.family.globals {
			if found := e.inFile(f, name, sp); found != nil {
				return found
			}
		}
		return nil
	})
}

func (e *evaluator) builtin(name string, sp space) set {
	if found := e.global(name, sp); found != nil || name == "" {
		return found
	}
	return one(value{kind: external, name: name})
}

func (e *evaluator) builtinInstance(name string) set {
	return e.memo(builtinByName+spaces, hashOf(name), func() set { return e.instances(e.builtin(name, typeSpace)) })
}

func (e *evaluator) imported(f *file, i int32) set {
	found := e.target(f.targets[i])
	if len(found) == 1 && found[0].kind == module && f.rules.DefaultExport != "" {
		return found.union(e.inUnit(found[0].name, nil, ir.WholeModule, valueSpace))
	}
	return found
}

func (e *evaluator) target(t ir.Target) set {
	switch {
	case t.File != "":
		e.depend(nameDependency(unitHash(t.Unit), ""))
		if u := e.family.units[t.Unit]; u != nil {
			if i, ok := slices.BinarySearchFunc(u.files, t.File, func(f *file, path string) int { return cmp.Compare(f.path, path) }); ok {
				e.touch(u.files[i])
				return one(value{kind: module, name: t.Unit, sym: sym{file: u.files[i]}})
			}
		}
	case t.Member != "":
		return e.inUnit(t.Unit, nil, t.Member, typeSpace)
	case t.Unit != "":
		return one(value{kind: module, name: t.Unit})
	case t.External != "":
		return one(value{kind: external, name: t.External})
	}
	return nil
}

// inFile returns what one file offers under a name.
func (e *evaluator) inFile(f *file, name string, sp space) set {
	if found := e.variable(f, f.bound(f.Exports, name), use{}, sp); found != nil {
		return found
	}
	return e.fromWildcards(f, f.Exports, name, sp, nil)
}

// maxVariants bounds how many definitions of one type or variable, for different
// builds, are followed. Functions have no such bound.
const maxVariants = 3

// inUnit returns what the files of a unit offer under a name. The asker, if it is
// one of them, has looked at its own.
func (e *evaluator) inUnit(key string, asker *file, name string, sp space) set {
	binders := e.binders(key, name)
	u := cmp.Or(e.family.units[key], &unit{})
	if len(binders) > 1 {
		binders = slices.Clone(binders)
		slices.SortStableFunc(binders, func(a, b *file) int { return cmp.Compare(a.rarity(), b.rarity()) })
	}
	var found set
	variants := 0
	for _, f := range binders {
		e.touch(f)
		if f == asker || !f.sees(e.pass.file) || asker != nil && !f.sees(asker) {
			continue
		}
		entries := f.bound(f.Exports, name)
		if len(entries) == 0 {
			continue
		}
		if b := &f.binds[entries[0].bind]; b.Kind == ir.Link && !f.rules.Reexports || b.Flags&ir.Internal != 0 && u.names != nil {
			continue // an import is its file's alone
		}
		values := e.variable(f, entries, use{}, sp)
		if values == nil {
			continue
		}
		if !f.rules.NearestDefinition && !values.any(func(v *value) bool { return v.kind == function && !v.isSignature() }) {
			if variants++; variants > maxVariants {
				continue
			}
		}
		if found = present(found.union(values)); values.any(func(v *value) bool { return v.kind == module }) {
			break // every part of a namespace gives the same
		}
	}
	if guests := e.fromGuests(key, cmp.Or(asker, e.pass.file), name, sp); guests != nil {
		found = present(found.union(guests))
	}
	if len(found) > 1 && (u.names != nil || len(u.files) == 0) {
		if found = e.nearest(found, cmp.Or(asker, e.pass.file)); e.pass.file.rules.Overloading {
			found = markOverloads(found)
		}
	}
	for _, f := range u.wildcards {
		if found == nil && asker == nil {
			e.touch(f)
			found = e.fromWildcards(f, f.Exports, name, sp, nil)
		}
	}
	return found
}

// binders returns the files of a unit that may offer a name.
func (e *evaluator) binders(key, name string) []*file {
	hash, name := unitHash(key), e.pass.file.folded(name)
	e.depend(nameDependency(hash, ""))
	e.depend(nameDependency(hash, name))
	switch u := e.family.units[key]; {
	case u == nil:
		return nil
	case u.names != nil:
		return u.names[name]
	default:
		return u.files
	}
}

// rarity ranks a file by the commonest configuration that builds it.
func (f *file) rarity() int {
	return bits.TrailingZeros64(^f.Excluded[0]) + bits.TrailingZeros64(^f.Excluded[1])
}

// nearest keeps the definitions that a file most plausibly means.
func (e *evaluator) nearest(found set, from *file) set {
	if found.any(isDefinition) {
		found = found.filter(isDefinition)
	}
	if !from.rules.NearestDefinition {
		return found
	}
	if !found.any(func(v *value) bool { return v.kind != class }) {
		found = preferring(found, func(v *value) bool { return e.included(from).has(fileValue(v.file)) && len(e.included(from)) > 1 })
	}
	best := 0
	closeness := func(v *value) int {
		if v.kind != function && v.kind != class {
			return best
		}
		n := 2 * sharedFolders(v.file.path, from.path)
		if from.Test || !v.file.Test {
			n++
		}
		return n
	}
	for _, v := range found {
		best = max(best, closeness(v))
	}
	return found.filter(func(v *value) bool { return closeness(v) == best })
}

// sharedFolders returns how many leading folders two paths have in common, and one
// more if they are in the same folder.
func sharedFolders(a, b string) int {
	n, end := 0, 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n, end = n+1, i+1
		}
	}
	if !strings.Contains(a[end:], "/") && !strings.Contains(b[end:], "/") {
		n++
	}
	return n
}

// fromWildcards seeks a name in what a scope imports wholesale. Later imports win.
func (e *evaluator) fromWildcards(f *file, scope ir.ScopeID, name string, sp space, accept filter) set {
	if name == f.rules.DefaultExport || name == ir.WholeModule {
		return nil
	}
	var weak set
	for _, w := range slices.Backward(f.Wildcards) {
		if w.Scope != scope {
			continue
		}
		for _, from := range e.wildcardSources(f, w) {
			if found := accept.apply(e.offered(from, name, sp)); found != nil && !isDeclarationOnly(found) {
				return found
			} else if found != nil {
				weak = weak.union(found)
			}
		}
	}
	return weak
}

func (e *evaluator) wildcardSources(f *file, w ir.Wildcard) set {
	return e.memo(typeOfExpr, ^exprKey(f, w.From), func() set { return e.resolve(f, w.From, typeSpace) })
}

func (e *evaluator) offered(from *value, name string, sp space) set {
	return e.memo(exportedByName+topic(sp), mix(from.hash, hashOf(name)), func() set { return e.offeredBy(from, name, sp) })
}

// offeredBy returns what a wildcard import of from brings in under a name.
func (e *evaluator) offeredBy(from *value, name string, sp space) set {
	switch {
	case from.kind == external:
		if f := e.family.preludes[from.name]; f != nil {
			return e.inFile(f, name, sp)
		}
	case from.kind == module && from.file != nil:
		return e.inFile(from.file, name, sp)
	case from.kind == module:
		found := e.inUnit(from.name, nil, name, sp)
		if u := e.family.units[from.name]; found != nil && u != nil && len(u.files) == 1 && !u.files[0].offersWholesale(name) {
			return nil
		}
		return found
	case from.kind == class || from.kind == instance:
		return e.declaredMember(from, from, name, sp)
	}
	return nil
}

// offersWholesale reports whether a wildcard import of f brings in a name that f has.
func (f *file) offersWholesale(name string) bool {
	if f.Offered == 0 {
		return f.rules.HiddenPrefix == "" || !strings.HasPrefix(name, f.rules.HiddenPrefix)
	}
	return slices.ContainsFunc(f.List(f.Offered), func(id ir.ExprID) bool { return f.keyText(id) == name })
}
