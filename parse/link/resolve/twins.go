package resolve

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Twins are overloads that differ only in their qualifiers. Values do not keep those, so they are read
// off the declarations that an expression names. Where that fails, a call reaches each twin.
//
//	Item& at(int); const Item& at(int) const;
//	void add(const Item&); void add(Item&&);

// constancy is whether the object that an expression stands for can be changed.
type constancy uint8

const (
	unsaid constancy = iota
	changeable
	unchangeable
)

func constancyOf(isConstant bool) constancy { return changeable + constancy(index.OneIf(isConstant)) }

func qualifierOf(fn index.Def, parameter int) ir.Op {
	return fn.File.Exprs[fn.File.ParamsOf(fn.ID)[parameter].Type].Op
}

// likeliestDefinitions keeps, of the definitions that have the types of a prototype, those with its
// qualifiers. Of those for several programs, a file means its own. Several in one file are for different builds.
func (e *members) likeliestDefinitions(stub index.Def, alike []index.Def) []index.Def {
	if len(alike) == 1 {
		return alike
	}
	same := slices.DeleteFunc(slices.Clone(alike), func(d index.Def) bool {
		for i := range stub.File.ParamsOf(stub.ID) {
			if want, have := qualifierOf(stub, i), qualifierOf(d, i); want != have && want != ir.NoOp && have != ir.NoOp {
				return true
			}
		}
		return d.Decl().Is(ir.Constant) != stub.Decl().Is(ir.Constant)
	})
	if len(same) < 2 {
		return append(same, alike[0])[:1]
	}
	file := same[max(0, slices.IndexFunc(same, func(d index.Def) bool { return d.File == e.asker() }))].File
	return slices.DeleteFunc(same, func(d index.Def) bool { return d.File != file })
}

// chooseTwins keeps, of the overloads that fit a call equally, those that its receiver and its arguments call for.
func (e *overloads) chooseTwins(callees value.Set, c call) value.Set {
	if len(callees) < 2 || !c.File.Rules.TextualInclusion ||
		callees.Any(func(v *value.Value) bool {
			return !value.IsDirectFunction(v) || v.Is(value.Ambiguous) || !sameName(v, callees[0])
		}) {
		return callees
	}
	isConstant := func(fn *value.Value) bool { return fn.Decl().Is(ir.Constant) }
	if callees.Any(isConstant) {
		if receiver := e.constancyOfReceiver(c); receiver != unsaid {
			callees = value.Preferring(callees, func(fn *value.Value) bool { return constancyOf(isConstant(fn)) == receiver })
		}
	}
	for arg, i := range matched(callees[0], c) {
		takes := func(qualifier ir.Op) func(*value.Value) bool {
			return func(fn *value.Value) bool {
				return i >= 0 && i < len(fn.File.ParamsOf(fn.ID)) && qualifierOf(fn.Def, i) == qualifier
			}
		}
		if len(callees) > 1 && callees.Any(takes(ir.Movable)) {
			moves := e.isTemporary(c.File, arg)
			callees = value.Preferring(callees, func(fn *value.Value) bool { return takes(ir.Movable)(fn) == moves })
		}
		if len(callees) > 1 && callees.Any(takes(ir.Mutable)) && callees.Any(takes(ir.Immutable)) {
			if given := e.constancy(c.File, arg, maxDerefs); given != unsaid {
				callees = value.Preferring(callees, func(fn *value.Value) bool { return takes(ir.Mutable)(fn) == (given == changeable) })
			}
		}
	}
	return callees
}

func (e *overloads) constancyOfReceiver(c call) constancy {
	callee := c.File.Exprs[c.expr().X()]
	if callee.Kind == ir.Apply {
		callee = c.File.Exprs[callee.X()]
	}
	switch callee.Kind {
	case ir.Member:
		return e.constancy(c.File, callee.X(), maxDerefs)
	case ir.Name:
		return constancyOfSelf(c.File, ir.ScopeID(callee.B))
	}
	return unsaid
}

func constancyOfSelf(f *index.File, scope ir.ScopeID) constancy {
	method, _ := f.Enclosing(scope)
	return constancyOf(f.Decls[method].Is(ir.Constant))
}

// isTemporary reports whether an argument may be moved from.
func (e *overloads) isTemporary(f *index.File, arg ir.ExprID) bool {
	switch x := f.Exprs[arg]; x.Kind {
	case ir.Name, ir.Member, ir.Path, ir.Index, ir.Await:
		return x.Op == ir.Movable
	case ir.Call:
		written, _ := e.writtenType(f, arg)
		return written.File == nil || written.File.Exprs[written.ID].Op == ir.NoOp || written.File.Exprs[written.ID].Op == ir.Movable
	}
	return true
}

// writtenType returns the type that the declaration behind an expression has, if there is one, and whether that is an instance's field.
func (e *overloads) writtenType(f *index.File, id ir.ExprID) (written index.Expr, isField bool) {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Cast:
		written = index.Expr{File: f, ID: x.Y()}
	case ir.Call:
		if found := e.calls.callees(call{File: f, ID: id}); len(found) == 1 && found[0].Kind == value.Function && !found[0].File.Prelude {
			written = index.Expr{File: found[0].File, ID: found[0].Decl().Type}
		}
	case ir.Name, ir.Member, ir.Path:
		found := e.resolve(f, id, symbolSpace)
		if len(found) != 1 || found[0].Kind != value.Variable {
			break
		}
		holder, b := found[0].File, &found[0].File.AllBinds[found[0].Position]
		written, isField = index.Expr{File: holder, ID: b.Type}, holder.Scopes[b.Scope].Kind == ir.MemberScope && b.Flags&ir.Static == 0
		if parameter := holder.Exprs[b.Value]; b.Kind == ir.Parameter {
			written.ID = holder.ParamsOf(ir.DeclID(parameter.A))[parameter.B].Type
		}
	}
	if written.ID == 0 {
		return index.Expr{}, false
	}
	return written, isField
}

func (e *overloads) constancy(f *index.File, id ir.ExprID, depth int) constancy {
	x := f.Exprs[id]
	switch {
	case depth == 0:
		return unsaid
	case x.Kind == ir.Self:
		return constancyOfSelf(f, ir.ScopeID(x.A))
	case x.Kind == ir.Await || x.Kind == ir.Index:
		return e.constancyBehind(f, x, depth)
	}
	if b := e.localOf(f, id); b != nil && b.Flags&ir.Referring != 0 {
		return e.constancy(f, b.Value, depth-1)
	} else if b != nil {
		return constancyOf(b.Flags&ir.ReadOnly != 0)
	}
	written, isField := e.writtenType(f, id)
	if written.File == nil {
		return unsaid
	}
	switch qualifier := written.File.Exprs[written.ID].Op; {
	case qualifier != ir.NoOp || !isField:
		return constancyOf(qualifier == ir.Immutable)
	case x.Kind == ir.Member:
		return e.constancy(f, x.X(), depth-1)
	case x.Kind == ir.Name:
		return constancyOfSelf(f, ir.ScopeID(x.B))
	}
	return unsaid
}

// localOf returns the local variable or the parameter that an expression names, or nil.
func (e *overloads) localOf(f *index.File, id ir.ExprID) *ir.Bind {
	if f.Exprs[id].Kind != ir.Name {
		return nil
	}
	found := e.resolve(f, id, symbolSpace)
	if len(found) != 1 || found[0].Kind != value.Variable || found[0].File != f || !f.IsLocal(f.AllBinds[found[0].Position].Scope) {
		return nil
	}
	return &f.AllBinds[found[0].Position]
}

// constancyBehind is constancy for what a pointer leads to, or for an item. A pointer's own does not carry over, and a container's does.
func (e *overloads) constancyBehind(f *index.File, x ir.Expr, depth int) constancy {
	written, _ := e.writtenType(f, x.X())
	if written.File == nil {
		return unsaid
	}
	holder, typ, name := written.File, written.File.Exprs[written.ID], written.File.LastName(written.ID)
	isPointer := name == f.Rules.Sequence || x.Kind == ir.Await
	switch {
	case strings.HasSuffix(name, "iterator") && x.Kind == ir.Await:
		return constancyOf(strings.HasPrefix(name, "const"))
	case !isPointer:
		return e.constancy(f, x.X(), depth-1)
	case typ.Kind != ir.Apply || len(holder.List(typ.Items())) == 0:
		return e.constancyOfAlias(written)
	}
	target := holder.Exprs[holder.List(typ.Items())[0]]
	if target.Kind == ir.TypeOf { // `this`, or the address of something
		return e.constancy(holder, target.X(), depth-1)
	}
	return constancyOf(target.Op == ir.Immutable)
}

// constancyOfAlias is constancyBehind for a pointer whose type has a name of its own: `using Handle = shared_ptr<const Node>;`.
func (e *overloads) constancyOfAlias(written index.Expr) constancy {
	for _, alias := range e.resolve(written.File, written.ID, typeSpace) {
		if alias.Kind != value.Class || alias.Decl().Kind != ir.Alias {
			break
		}
		if typ := alias.File.Exprs[alias.Decl().Type]; typ.Kind == ir.Apply && len(alias.File.List(typ.Items())) == 1 {
			return constancyOf(alias.File.Exprs[alias.File.List(typ.Items())[0]].Op == ir.Immutable)
		}
	}
	return unsaid
}
