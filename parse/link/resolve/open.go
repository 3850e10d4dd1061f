package resolve

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// This file says what keys and members denote where members are open: where a function may pass
// its named arguments on, and a library may hand back anything that it was given.

// keyword returns the parameter that a named argument goes to, or the field that it is passed on to.
//
//	Order(note="gift")             # Order.note, unless a constructor has that parameter
//	replace(order, note="gift")    # of `replace(x: T, **changes: Unpack[T])`: Order.note
//	library.build(Order, note="")  # unknown
func (e *Evaluator) keyword(c call, name string, callee *value.Value) value.Set {
	isOurs := func(arg ir.ExprID) bool {
		return c.File.Exprs[arg].Kind != ir.Pair && e.types.concrete(e.eval(c.File, arg)).Any(func(v *value.Value) bool { return v.IsOurs() || v.HoldsOurs() })
	}
	switch {
	case callee.Kind == value.Class:
		return e.members.of(e.types.instances(callee.Alone()), name, symbolSpace).Union(callee.Alone().Filter((*value.Value).IsOutside))
	case callee.Kind != value.Function && (mayBeOurs(callee) || slices.ContainsFunc(c.arguments(), isOurs)):
		return nil
	case callee.Kind != value.Function:
		return callee.Alone()
	}
	if found := parameterNamed(callee.Def, name); found != nil {
		return found
	}
	rest := keywordRest(callee)
	switch {
	case rest != nil && callee.File.Exprs[rest.Type].Kind == ir.Key:
		whole := e.types.substitute(e.eval(callee.File, callee.File.Exprs[rest.Type].X()), e.calls.bindCall(callee, c, -1))
		return e.members.of(whole, name, symbolSpace).Filter(isInside)
	case callee.Is(value.Constructs) && callee.Recv.IsOurs():
		fields := e.members.of(e.types.instances(callee.Recv.Alone()), name, symbolSpace).Filter(isInside)
		if rest != nil && !callee.File.Prelude {
			return fields.With(value.Inferred, 0)
		}
		return fields
	case rest == nil && callee.File.Prelude:
		return outside(name)
	}
	return nil
}

func keywordRest(fn *value.Value) *ir.Param {
	if params := fn.File.ParamsOf(fn.ID); len(params) > 0 && params[len(params)-1].Flags&ir.KeywordRest != 0 {
		return &params[len(params)-1]
	}
	return nil
}

// isCompared reports whether a key only looks at the field that it names: `orders.filter(note="")`.
func (e *Evaluator) isCompared(f *index.File, key ir.ExprID) bool {
	if f.Exprs[key].Kind != ir.Pair || f.Exprs[f.RoleOf(key).Call].Kind != ir.Call {
		return false
	}
	return e.calls.callees(call{File: f, ID: f.RoleOf(key).Call}).Any(func(v *value.Value) bool {
		return v.Kind == value.Function && keywordRest(v) != nil && keywordRest(v).Flags&ir.Compared != 0
	})
}

// mayBeOurs reports whether a member of a library's value may be one that the repository declares.
//
//	defineConfig({ port: 80 }).port
//	row.note  // of a Selectable<Order>
func mayBeOurs(member *value.Value) bool {
	owner := member.Recv
	return member.Kind == value.External && owner != nil && owner.Kind == value.Foreign && owner.Identity == 0 &&
		(len(owner.Args) > 0 || strings.HasSuffix(owner.Name, ")"))
}

// openMember settles what was found for a Member. A function has the members of its name's type,
// and nothing is surely a library's while some receiver is ours, and lacks it.
//
//	const Menu: FC<Props> & { Item: FC } = () => …
//	Menu.Item
func (e *Evaluator) openMember(f *index.File, id ir.ExprID, found value.Set) value.Set {
	receivers, name := e.types.concrete(e.eval(f, f.Exprs[id].X())), f.LastName(id)
	for _, r := range receivers {
		if r.Kind == value.Function && r.Decl().IsNode() {
			found = found.Union(e.members.of(e.types.expectedOfLiteral(r.Def), name, symbolSpace).Filter(isInside))
		}
	}
	if !found.Any(isInside) && receivers.Any(func(r *value.Value) bool { return r.IsOurs() && len(e.members.of(r.Alone(), name, symbolSpace)) == 0 }) {
		return nil
	}
	return found
}

// entry returns the field that a key of a mapping Literal sets.
//
//	row: Row = {"size": 1}
func (e *Evaluator) entry(literal index.Expr, name string) value.Set {
	if literal.File.Exprs[literal.ID].A == 0 { // of no type, as the attributes of an HTML element are
		return outside(name)
	}
	return e.members.of(e.types.expected(literal.File, literal.ID).Filter(e.containers.isKeyed), name, symbolSpace)
}

// indexed returns the field that the constant key of an Index names.
//
//	type Note = Order["note"]
func (e *Evaluator) indexed(f *index.File, id ir.ExprID) value.Set {
	x := f.Exprs[id]
	if f.Rules.IndexedMembers {
		return e.members.of(e.types.typeOf(f, x.X()), f.KeyText(x.Y()), symbolSpace)
	}
	return e.members.of(e.types.concrete(e.eval(f, x.X())).Filter(e.containers.isKeyed), f.KeyText(x.Y()), symbolSpace)
}

// property returns the member that a key of an object literal gives a value.
//
//	save({ note: "gift" })  // Order.note
//	<Button size="s" />     // outside, if Button is a library's
func (e *Evaluator) property(literal index.Def, name string) value.Set {
	f := literal.File
	expected := e.types.expectedOfLiteral(literal).Filter(func(t *value.Value) bool { return t.Kind == value.Foreign || t.IsOurs() })
	found := e.members.of(expected, name, symbolSpace).Filter(func(v *value.Value) bool { return !mayBeOurs(v) })
	if p, ok := e.view.Place(index.Expr{File: f, ID: f.Literals[literal.ID]}); len(found) == 0 && ok && p.Kind == index.InExpr && literal.Decl().Is(ir.Internal) {
		return e.calls.callees(call{File: f, ID: ir.ExprID(p.Row)}).Filter(func(v *value.Value) bool {
			return v.Kind == value.External && len(v.Args) == 0
		})
	}
	return found
}

// typeHolder returns the variable that a name means where a type is written, if it means one. The
// types are what a look-up of the name as a type gave.
//
//	Key = ctypes.c_int
//	def press(key: Key): …  # the variable Key, and not c_int
func (e *Evaluator) typeHolder(f *index.File, id ir.ExprID, types value.Set) value.Set {
	if f.Rules.SeparateTypeNames {
		return nil
	}
	return e.resolve(f, id, symbolSpace).Filter(func(v *value.Value) bool {
		if v.Kind != value.Variable {
			return false
		}
		b := &v.File.AllBinds[v.Position]
		isNamesake := func(t *value.Value) bool { // const Order = …; interface Order {}
			return t.Kind == value.Class && (t.Def.Name() == v.File.Str(b.Name) || t.Def.Name() == f.LastName(id))
		}
		return suits(v.File, b, v.Decl().Body, typeSpace) != unsuitable && (f.Rules.TypesAreValues || !types.Any(isNamesake))
	})
}
