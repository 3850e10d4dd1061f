package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxAssignments bounds how many assignments to one variable are followed from a use.
const maxAssignments = 24

// variable returns what the entries of one name in one scope mean at a use, or nil
// if none of them applies.
func (e *names) variable(f *index.File, entries []index.Entry, u use, sp space) value.Set {
	if len(entries) == 0 {
		return nil
	}
	if len(entries) > 1 {
		return e.valueOf(e.variableAt(f, entries, u, sp), u, sp)
	}
	var buffer [1]int32
	v := newVariable(f, applicable(f, buffer[:0], entries, u, sp), entries[0].Home)
	return e.valueOf(&v, u, sp)
}

func (e *names) valueOf(v *variable, u use, sp space) value.Set {
	f, binds, home := v.file, v.binds, v.home
	if len(binds) == 0 {
		return nil
	}
	first := &f.AllBinds[binds[0]]
	if len(binds) == 1 && (first.Kind == ir.Link || first.Kind == ir.Define) {
		found := e.bindValue(f, binds[0], sp)
		if len(found) == 0 && first.Kind == ir.Link && f.Rules.SeparateTypeNames && len(f.Wildcards) > 0 {
			return nil // the import is of another space, and a wildcard may serve this one
		}
		if sp == typeSpace && first.Kind == ir.Link && f.Rules.OpenOverloads && len(found) == 1 && found[0].Kind == value.External &&
			e.bindValue(f, binds[0], callSpace).Any(isInside) {
			return nil // it imports a function that is named like a type
		}
		return value.Present(found)
	}
	if v.definesOnly {
		if found := e.cells.Get(definedAsVariable, v.key(sp), func() value.Set { return e.definitions(f, binds, home, sp) }); found != nil {
			return found
		}
	}
	if sp == symbolSpace {
		return e.symbolsOf(v, u)
	} else if sp == callSpace && first.Flags&ir.Stored != 0 && first.Flags&ir.Getter != 0 {
		return e.plain.Of(value.Function, index.Def{File: f, ID: f.StateOf(first)}, 0).Alone()
	}
	var declared value.Set
	annotated := v.annotated
	shared := func() value.Set { // what other code stores in it
		if f.IsLocal(home) {
			return nil
		}
		return value.One(value.Value{Kind: value.Flowing, Def: index.Def{File: f, ID: f.Scopes[home].Decl}, Position: value.FieldSlot, Name: f.Str(first.Name)})
	}
	if f.Rules.FixedTypes {
		return value.Present(e.staticVariable(v, u, sp, shared))
	}
	reaching := e.reaching(v, u)
	if len(reaching) == 0 {
		if f.Rules.BoundWhenRun && !f.IsLocal(home) && sp != typeSpace {
			return nil // not yet assigned, so the name still has its outer meaning
		}
		reaching = binds[:min(len(binds), maxAssignments+1)]
	}
	assigned := func() value.Set { return e.assigned(f, reaching, sp) }
	if annotated != nil && sp != typeSpace {
		declared = e.declaredType(f, annotated)
	}
	if e.types.saysNothing(declared) {
		found := assigned()
		if slices.ContainsFunc(reaching, func(i int32) bool { return f.AllBinds[i].Kind != ir.Define && f.AllBinds[i].Kind != ir.Link }) && sp != typeSpace {
			found = found.Union(shared())
		}
		return value.Present(found)
	}
	if len(binds) == 1 && len(declared) == 1 && declared[0].IsBuiltin(f.Rules.String) && annotated.Kind != ir.Parameter {
		if text := assigned(); len(text) == 1 && text[0].Kind == value.Constant {
			return text
		}
	}
	if f.IsLocal(home) || home == 0 && u.at != 0 {
		if narrowed := e.narrowedByAssignment(f, reaching, declared); narrowed != nil {
			return narrowed
		}
	}
	return e.types.typed(declared, func() value.Set { return assigned().Union(shared()) })
}

func isAnnotated(f *index.File, b *ir.Bind) bool {
	if b.Kind != ir.Parameter {
		return b.Type != 0
	}
	x := f.Exprs[b.Value]
	return f.ParamsOf(ir.DeclID(x.A))[x.B].Type != 0
}

func (e *names) declaredType(f *index.File, b *ir.Bind) value.Set {
	if b.Kind != ir.Parameter {
		return e.types.typeOf(f, b.Type)
	}
	x := f.Exprs[b.Value]
	return e.calls.parameterType(index.Def{File: f, ID: ir.DeclID(x.A)}, int(x.B))
}

// maxOverloads bounds how many declarations of one name in one scope are told apart.
const maxOverloads = 512

// definitions returns the declarations of a name if they all hold at once, as
// overloads, accessors and the parts of a merged type do.
//
//	function parse(text: string): Node;
//	function parse(bytes: Buffer): Node;
func (e *names) definitions(f *index.File, binds []int32, home ir.ScopeID, sp space) value.Set {
	together := f.Rules.SimultaneousDeclarations || sp == typeSpace && !f.Rules.TypesAreValues
	signatures := false
	merges := func(b *ir.Bind) bool { return b.Kind == ir.Define && f.Decls[f.Exprs[b.Value].A].Kind == ir.Namespace }
	for _, i := range binds {
		b := &f.AllBinds[i]
		if b.Kind != ir.Define && (b.Kind != ir.Link || !f.Rules.SimultaneousDeclarations && home == 0 && f.Exports == 0) {
			return nil
		}
		signatures = signatures || b.Flags&ir.Stub != 0
		together = together || signatures || merges(b) || f.Scopes[home].Kind == ir.MemberScope || f.Scopes[home].Kind == ir.ExportScope
	}
	if !together {
		return nil
	}
	if len(binds) > maxOverloads {
		e.cells.Cut(value.TooManyDeclarations)
		return value.Present(nil)
	}
	var found value.Set
	for _, i := range binds {
		// Overload signatures say more than their implementation, unless they are only prototypes.
		if b := &f.AllBinds[i]; !signatures || f.Rules.SimultaneousDeclarations || b.Flags&ir.Stub != 0 || sp == typeSpace || merges(b) && sp != callSpace {
			found = found.Union(e.bindValue(f, i, sp))
		}
	}
	if f.Rules.SimultaneousDeclarations && f.Scopes[home].Kind != ir.MemberScope && found.Any(func(v *value.Value) bool { return v.File != nil && !v.Decl().Is(ir.Stub|ir.Macro) }) {
		found = found.Filter(func(v *value.Value) bool { return v.File == nil || !v.Decl().Is(ir.Stub|ir.Macro) })
	}
	if signatures && !f.Rules.SimultaneousDeclarations || f.Rules.Overloading || !f.Rules.SimultaneousDeclarations && f.Scopes[home].Kind == ir.MemberScope && f.AllBinds[binds[0]].Flags&ir.Abstract != 0 {
		found = markOverloads(found)
	}
	return value.Present(found)
}

func markOverloads(s value.Set) value.Set {
	if len(s) < 2 {
		return s
	}
	return s.FlatMap(func(v *value.Value) value.Set {
		if v.Kind == value.Function {
			v = v.With(value.Overloaded, 0)
		}
		return v.Alone()
	})
}

// staticVariable has the type of its declaration, and the text or the functions assigned to it.
func (e *names) staticVariable(v *variable, u use, sp space, shared func() value.Set) value.Set {
	f, binds := v.file, v.binds
	first := &f.AllBinds[binds[0]]
	var declared value.Set
	if first.Type != 0 {
		declared = e.types.typeOf(f, first.Type)
	}
	for _, i := range binds[:min(len(binds), 3)] {
		if len(declared) == 0 && (first.Type == 0 || !f.Rules.Subclassing) {
			declared = e.bindValue(f, i, sp)
		}
	}
	if len(declared) == 1 && (declared[0].Kind == value.Constant || declared[0].IsBuiltin(f.Rules.String)) && (len(binds) > 1 || first.Value != 0) {
		// p := "/users"; p = "/orders"; route(p)
		if text := e.assignedConstants(f, e.reaching(v, u)); text != nil && !f.IsAddressTaken(first.Name, v.home) {
			return text
		}
		declared = e.widen(declared[0])
	}
	if len(binds) > 1 || !f.IsLocal(first.Scope) {
		declared = declared.With(0, value.Exact)
	}
	if first.Type != 0 && first.Value != 0 && declared.Any(hasUnknownArguments) {
		declared = e.types.completeArguments(declared, e.bindValue(f, binds[0], sp))
	}
	if !e.flows.carries(declared) {
		return declared
	}
	return slices.Clip(declared).Union(e.flows.carried(e.assigned(f, e.reaching(v, u), sp))).Union(shared())
}

// assignedConstants returns the constants that some binds assign, or nil unless each assigns one.
func (e *names) assignedConstants(f *index.File, binds []int32) (found value.Set) {
	if len(binds) > maxAssignments {
		return nil
	}
	for _, i := range binds {
		values := e.eval(f, f.AllBinds[i].Value)
		if len(values) == 0 || values.Any(func(v *value.Value) bool { return v.Kind != value.Constant }) {
			return nil
		}
		found = found.Union(values)
	}
	return found
}

func (e *names) assigned(f *index.File, binds []int32, sp space) value.Set {
	var found value.Set
	for _, i := range upTo(&e.cells, binds, maxAssignments, value.TooManyAssignments) {
		found = found.Union(e.bindValue(f, i, sp))
	}
	return found
}

// narrowedByAssignment returns the part of a declared type that the assignments in
// reach leave, or nil if they say no more than it does.
//
//	shape: Shape = Circle(); shape.area()  # Circle.area
func (e *names) narrowedByAssignment(f *index.File, reaching []int32, declared value.Set) value.Set {
	if !f.Rules.NarrowOnAssign && len(declared) < 2 {
		return nil
	}
	var narrowed value.Set
	for _, i := range upTo(&e.cells, reaching, maxAssignments, value.TooManyAssignments) {
		if b := &f.AllBinds[i]; b.Kind == ir.Parameter || b.Value == 0 {
			return nil
		}
		for _, v := range value.Present(e.bindValue(f, i, valueSpace)) {
			ours := v.Kind == value.Instance && !v.File.Prelude && v.Decl().Kind != ir.Object
			if ours && f.Rules.NarrowOnAssign {
				narrowed = narrowed.Add(v)
			} else if ours {
				narrowed = narrowed.Union(declared.Filter(func(t *value.Value) bool { return e.types.isA(v, t) }))
			} else {
				return nil
			}
		}
	}
	return narrowed
}

// bindValue returns the value that one bind gives its name.
func (e *names) bindValue(f *index.File, i int32, sp space) value.Set {
	b := &f.AllBinds[i]
	x := f.Exprs[b.Value]
	switch {
	case b.Kind == ir.Define, x.Kind == ir.Declared && f.Decls[x.A].Name == b.Name:
		return e.eval(f, b.Value)
	case b.Kind == ir.Link || sp == typeSpace:
		return e.cells.In(f, valueOfBind+memo.Topic(sp), index.Mix(f.Hash, uint64(i)), func() value.Set {
			if b.Kind != ir.Link && (x.Kind == ir.Index || x.Kind == ir.Binary) {
				return value.ClassesOf(e.types.typeOf(f, b.Value))
			}
			return e.resolve(f, b.Value, sp)
		})
	}
	found := e.eval(f, b.Value)
	if !found.Any(value.IsNamedFunction) {
		return found
	}
	return found.FlatMap(func(v *value.Value) value.Set {
		if value.IsNamedFunction(v) {
			v = v.With(value.Indirect|value.Inferred, 0)
		}
		return v.Alone()
	})
}

// symbolsOf returns what a variable's name denotes: the variable, unless each bind that
// reaches the use is a declaration or an import, as with a function that is defined twice.
func (e *names) symbolsOf(v *variable, u use) value.Set {
	f := v.file
	isVariable := func(i int32) bool { return f.AllBinds[i].Kind != ir.Define && f.AllBinds[i].Kind != ir.Link }
	reaching := e.reaching(v, u)
	if len(reaching) == 0 {
		reaching = v.binds
	}
	if first := slices.IndexFunc(v.binds, isVariable); first >= 0 && (slices.ContainsFunc(reaching, isVariable) || isVariable(v.binds[0])) {
		owner := index.Def{File: f, ID: f.Scopes[v.home].Decl}
		return value.One(value.Value{Kind: value.Variable, Def: owner, Position: v.binds[first]})
	}
	return value.Present(e.assigned(f, reaching, symbolSpace))
}
