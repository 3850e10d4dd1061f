package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// suitability is how well a bind answers a look-up in some space.
type suitability uint8

const (
	unsuitable suitability = iota
	lastResort
	suitable
)

func (f *file) suits(b *ir.Bind, home ir.ScopeID, sp space) suitability {
	kind := ir.Module // stands for a variable
	switch b.Kind {
	case ir.Link:
		return suitable
	case ir.Define:
		kind = f.Decls[f.Exprs[b.Value].A].Kind
	}
	methodsApart := f.rules.SeparateMethodNames && f.Scopes[home].Kind == ir.MemberScope
	switch kind {
	case ir.Module:
		switch {
		case sp == typeSpace && (!f.rules.TypesAreValues || b.Kind == ir.Parameter) && (f.rules.StaticTypes || f.isLocal(b.Scope)),
			sp == typeSpace && f.rules.TypesAreValues && b.Type != 0 && f.Scopes[b.Scope].Kind == ir.MemberScope,
			sp == callSpace && f.rules.SeparateMethodNames && f.rules.ImplicitSelf && !f.rules.OpenOverloads:
			return unsuitable
		case sp == typeSpace && !f.rules.TypesAreValues, sp == callSpace && methodsApart:
			return lastResort
		}
	case ir.Function:
		if sp == typeSpace && (f.rules.StaticTypes || f.rules.TypesAreValues) {
			return unsuitable
		} else if sp == typeSpace || sp == valueSpace && (methodsApart || f.rules.OpenOverloads) && b.Flags&(ir.Getter|ir.Setter) == 0 {
			return lastResort
		}
	case ir.Variant:
	case ir.Class, ir.Enum, ir.Namespace:
		if sp != typeSpace && f.rules.StaticTypes && !f.rules.OpenOverloads {
			return lastResort
		}
	default:
		if sp != typeSpace {
			return lastResort
		}
	}
	return suitable
}

// maxAssignments bounds how many assignments to one variable are followed from a use.
const maxAssignments = 24

// variable returns what the entries of one name in one scope mean at a use, or nil
// if none of them applies.
func (e *evaluator) variable(f *file, entries []entry, u use, sp space) set {
	if len(entries) == 0 {
		return nil
	}
	if len(entries) > 1 {
		return e.valueOf(e.variableAt(f, entries, u, sp), u, sp)
	}
	var buffer [1]int32
	v := f.newVariable(f.applicable(buffer[:0], entries, u, sp), entries[0].home)
	return e.valueOf(&v, u, sp)
}

func (e *evaluator) valueOf(v *variable, u use, sp space) set {
	f, binds, home := v.file, v.binds, v.home
	if len(binds) == 0 {
		return nil
	}
	first := &f.binds[binds[0]]
	if len(binds) == 1 && (first.Kind == ir.Link || first.Kind == ir.Define) {
		found := e.bindValue(f, binds[0], sp)
		if len(found) == 0 && first.Kind == ir.Link && f.rules.StaticTypes && len(f.Wildcards) > 0 {
			return nil // the import is of another space, and a wildcard may serve this one
		}
		return present(found)
	}
	if v.definesOnly {
		if found := e.memo(definedAsVariable, v.key(sp), func() set { return e.definitions(f, binds, home, sp) }); found != nil {
			return found
		}
	}
	var declared set
	annotated := v.annotated
	shared := func() set { // what other code stores in it
		if f.isLocal(home) {
			return nil
		}
		return one(value{kind: flowing, sym: sym{f, f.Scopes[home].Decl}, index: fieldSlot, name: f.Str(first.Name)})
	}
	if f.rules.StaticTypes {
		return present(e.staticVariable(v, u, sp, shared))
	}
	reaching := e.reaching(v, u)
	if len(reaching) == 0 {
		if f.rules.TypesAreValues && !f.isLocal(home) && sp != typeSpace {
			return nil // not yet assigned, so the name still has its outer meaning
		}
		reaching = binds[:min(len(binds), maxAssignments+1)]
	}
	assigned := func() set { return e.assigned(f, reaching, sp) }
	if annotated != nil && sp != typeSpace {
		declared = e.declaredType(f, annotated)
	}
	if e.saysNothing(declared) {
		found := assigned()
		if slices.ContainsFunc(reaching, func(i int32) bool { return f.binds[i].Kind != ir.Define && f.binds[i].Kind != ir.Link }) && sp != typeSpace {
			found = found.union(shared())
		}
		return present(found)
	}
	if len(binds) == 1 && len(declared) == 1 && declared[0].isBuiltin(f.rules.String) && annotated.Kind != ir.Parameter {
		if text := assigned(); len(text) == 1 && text[0].kind == constant {
			return text
		}
	}
	if f.isLocal(home) || home == 0 && u.at != 0 {
		if narrowed := e.narrowedByAssignment(f, reaching, declared); narrowed != nil {
			return narrowed
		}
	}
	return e.typed(declared, func() set { return assigned().union(shared()) })
}

// applicable appends the binds that can answer a use: those that suit its space best
// and, where order matters, belong to the declaration in force.
func (f *file) applicable(binds []int32, entries []entry, u use, sp space) []int32 {
	best, ordered := lastResort, f.ordered(entries[0].home) && u.at != 0
	for _, en := range entries {
		b := &f.binds[en.bind]
		suits := f.suits(b, en.home, sp)
		if suits < best {
			continue
		}
		declares := b.Kind == ir.Declare || b.Kind == ir.Parameter
		if ordered && declares && b.At > u.at {
			break
		}
		if suits > best || ordered && declares {
			best, binds = suits, binds[:0]
		}
		if binds = append(binds, en.bind); declares && f.binds[binds[0]].Kind == ir.Assign { // a field may follow the methods that assign it
			binds[0], binds[len(binds)-1] = en.bind, binds[0]
		}
	}
	return binds
}

func (f *file) isAnnotated(b *ir.Bind) bool {
	if b.Kind != ir.Parameter {
		return b.Type != 0
	}
	x := f.Exprs[b.Value]
	return f.ParamsOf(ir.DeclID(x.A))[x.B].Type != 0
}

func (e *evaluator) declaredType(f *file, b *ir.Bind) set {
	if b.Kind != ir.Parameter {
		return e.typeOf(f, b.Type)
	}
	x := f.Exprs[b.Value]
	return e.parameterType(sym{f, ir.DeclID(x.A)}, int(x.B))
}

// maxOverloads bounds how many declarations of one name in one scope are told apart.
const maxOverloads = 512

// definitions returns the declarations of a name if they all hold at once, as
// overloads, accessors and the parts of a merged type do.
func (e *evaluator) definitions(f *file, binds []int32, home ir.ScopeID, sp space) set {
	together := f.rules.StaticTypes || sp == typeSpace && !f.rules.TypesAreValues
	signatures := false
	for _, i := range binds {
		b := &f.binds[i]
		if b.Kind != ir.Define && (b.Kind != ir.Link || !f.rules.StaticTypes && home == 0 && f.Exports == 0) {
			return nil
		}
		signatures = signatures || b.Flags&ir.Stub != 0
		merges := b.Kind == ir.Define && f.Decls[f.Exprs[b.Value].A].Kind == ir.Namespace
		together = together || signatures || merges || f.Scopes[home].Kind == ir.MemberScope || f.Scopes[home].Kind == ir.ExportScope
	}
	if !together {
		return nil
	}
	if len(binds) > maxOverloads {
		return present(nil)
	}
	var found set
	for _, i := range binds {
		// Overload signatures say more than their implementation, unless they are only prototypes.
		if b := &f.binds[i]; !signatures || f.rules.StaticTypes || b.Flags&ir.Stub != 0 || sp == typeSpace {
			found = found.union(e.bindValue(f, i, sp))
		}
	}
	if f.rules.StaticTypes && f.Scopes[home].Kind != ir.MemberScope && found.any(func(v *value) bool { return v.file != nil && !v.decl().Is(ir.Stub|ir.Macro) }) {
		found = found.filter(func(v *value) bool { return v.file == nil || !v.decl().Is(ir.Stub|ir.Macro) })
	}
	if signatures && !f.rules.StaticTypes || f.rules.Overloading || !f.rules.StaticTypes && f.Scopes[home].Kind == ir.MemberScope && f.binds[binds[0]].Flags&ir.Abstract != 0 {
		found = markOverloads(found)
	}
	return present(found)
}

func markOverloads(s set) set {
	if len(s) < 2 {
		return s
	}
	return s.flatMap(func(v *value) set {
		if v.kind == function {
			v = v.with(overloaded, 0)
		}
		return set{v}
	})
}

// implementation returns the function that a Stub stands for in its own scope, or s.
func (s sym) implementation() sym {
	d := s.decl()
	if !d.Is(ir.Stub) {
		return s
	}
	for id := s.id + 1; int(id) < len(s.file.Decls); id++ {
		if other := &s.file.Decls[id]; other.Scope == d.Scope && other.Name == d.Name && other.Kind == d.Kind && !other.Is(ir.Stub|ir.Macro) {
			return sym{s.file, id}
		} else if other.Scope == d.Scope && other.Name != d.Name && other.Kind == ir.Function && !other.Is(ir.Anonymous) {
			break
		}
	}
	for _, en := range slices.Backward(s.file.group(d.Name)) {
		if b := &s.file.binds[en.bind]; b.Kind == ir.Define && b.Flags&(ir.Stub|ir.Macro) == 0 {
			other := sym{s.file, ir.DeclID(s.file.Exprs[b.Value].A)}
			if other.decl().Kind == d.Kind && other.parent() == s.parent() {
				return other
			}
		}
	}
	return s
}

// staticVariable has the type of its declaration, and the text or the functions assigned to it.
func (e *evaluator) staticVariable(v *variable, u use, sp space, shared func() set) set {
	f, binds := v.file, v.binds
	first := &f.binds[binds[0]]
	var declared set
	if first.Type != 0 {
		declared = e.typeOf(f, first.Type)
	}
	for _, i := range binds[:min(len(binds), 3)] {
		if len(declared) == 0 && (first.Type == 0 || !f.rules.ImplicitSelf) {
			declared = e.bindValue(f, i, sp)
		}
	}
	if len(declared) == 1 && (declared[0].kind == constant || declared[0].isBuiltin(f.rules.String)) && (len(binds) > 1 || first.Type != 0 && first.Value != 0) {
		// p := "/users"; p = "/orders"; route(p)
		if text := e.assignedConstants(f, e.reaching(v, u)); text != nil {
			return text
		}
		declared = e.widen(declared[0])
	}
	if len(binds) > 1 || !f.isLocal(first.Scope) {
		declared = declared.with(0, exact)
	}
	if first.Type != 0 && first.Value != 0 && declared.any(hasUnknownArguments) {
		declared = e.completeArguments(declared, e.bindValue(f, binds[0], sp))
	}
	if !e.carries(declared) {
		return declared
	}
	return slices.Clip(declared).union(e.carried(e.assigned(f, e.reaching(v, u), sp))).union(shared())
}

// assignedConstants returns the constants that some binds assign, or nil unless each assigns one.
func (e *evaluator) assignedConstants(f *file, binds []int32) (found set) {
	for _, i := range binds {
		values := e.eval(f, f.binds[i].Value)
		if len(values) == 0 || values.any(func(v *value) bool { return v.kind != constant }) {
			return nil
		}
		found = found.union(values)
	}
	return found
}

func (f *file) encloses(outer, inner ir.ScopeID) bool {
	for inner > outer {
		inner = f.Scopes[inner].Parent
	}
	return inner == outer
}

func (e *evaluator) assigned(f *file, binds []int32, sp space) set {
	var found set
	for _, i := range binds[:min(len(binds), maxAssignments)] {
		found = found.union(e.bindValue(f, i, sp))
	}
	return found
}

// narrowedByAssignment returns the part of a declared type that the assignments in
// reach leave, or nil if they say no more than it does.
func (e *evaluator) narrowedByAssignment(f *file, reaching []int32, declared set) set {
	if !f.rules.NarrowOnAssign && len(declared) < 2 {
		return nil
	}
	var narrowed set
	for _, i := range reaching[:min(len(reaching), maxAssignments)] {
		if b := &f.binds[i]; b.Kind == ir.Parameter || b.Value == 0 {
			return nil
		}
		for _, v := range present(e.bindValue(f, i, valueSpace)) {
			ours := v.kind == instance && !v.file.prelude && v.decl().Kind != ir.Object
			if ours && f.rules.NarrowOnAssign {
				narrowed = narrowed.add(v)
			} else if ours {
				narrowed = narrowed.union(declared.filter(func(t *value) bool { return e.isA(v, t) }))
			} else {
				return nil
			}
		}
	}
	return narrowed
}

// bindValue returns the value that one bind gives its name.
func (e *evaluator) bindValue(f *file, i int32, sp space) set {
	b := &f.binds[i]
	x := f.Exprs[b.Value]
	switch {
	case b.Kind == ir.Define, x.Kind == ir.Declared && f.Decls[x.A].Name == b.Name:
		return e.eval(f, b.Value)
	case b.Kind == ir.Link || sp == typeSpace:
		return e.memo(valueOfBind+topic(sp), mix(f.hash, uint64(i)), func() set {
			if b.Kind != ir.Link && (x.Kind == ir.Index || x.Kind == ir.Binary) {
				return classesOf(e.typeOf(f, b.Value))
			}
			return e.resolve(f, b.Value, sp)
		})
	}
	found := e.eval(f, b.Value)
	if !found.any(isNamedFunction) {
		return found
	}
	return found.flatMap(func(v *value) set {
		if isNamedFunction(v) {
			v = v.with(indirect|inferred, 0)
		}
		return set{v}
	})
}

func isNamedFunction(v *value) bool { return v.kind == function && !v.decl().Is(ir.Anonymous) }
