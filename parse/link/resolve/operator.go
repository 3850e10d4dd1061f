package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxConstant is the length of the longest string that is told apart from others: a key, a
// path or a route. A longer one is just a string.
const maxConstant = 400

// operation returns the result of a Binary or a Unary.
func (e *Evaluator) operation(f *index.File, x ir.Expr) value.Set {
	switch {
	case x.Op.IsTest(), (x.Op == ir.And || x.Op == ir.Or) && !f.Rules.OperandsAsResults:
		return e.names.builtinInstance(f.Rules.Boolean)
	case x.Op == ir.And:
		return e.eval(f, x.Y())
	case x.Op.IsShortCircuit():
		return slices.Clip(e.eval(f, x.X())).Union(e.eval(f, x.Y()))
	case x.Op == ir.Dereference && f.Rules.Ownership:
		return e.overloads.dereferenced(f, x.X())
	case x.Op == ir.AddressOf || x.Op == ir.Dereference: // pointers are erased
		return e.eval(f, x.X())
	case x.Op == ir.OtherOp && x.Kind == ir.Binary && x.Y() == 0 && f.Rules.Ownership: // a range of a list is a view of it
		return e.eval(f, x.X()).FlatMap(func(v *value.Value) value.Set {
			if v.Kind == value.Instance && v.File.Prelude && len(e.members.behind(v)) > 0 {
				return e.members.behind(v)
			}
			return v.With(0, value.Exact).Alone()
		})
	case x.Kind == ir.Unary || x.Op == ir.ShiftLeft || x.Op == ir.ShiftRight:
		return e.eval(f, x.X()).FlatMap(e.promoted)
	}
	left, right := e.eval(f, x.X()), e.eval(f, x.Y())
	if x.Op == ir.Add {
		if left.Any(func(v *value.Value) bool { return v.Kind == value.Function }) { // `clicked += handler` runs both
			return slices.Clip(left).Union(right)
		}
		l, isText := soleText(left)
		if r, ok := soleText(right); ok && isText && len(l)+len(r) <= maxConstant {
			return value.One(value.Value{Kind: value.Constant, Name: l + r})
		}
	}
	if name := f.Rules.OperatorMembers[x.Op]; name != "" {
		if found := e.types.concrete(left).FlatMap(func(v *value.Value) value.Set { return e.operatorMember(v, name, right) }); len(found) > 0 {
			return found
		}
	}
	return e.arithmetic(x.Op, left.FlatMap(e.promoted), right.FlatMap(e.promoted))
}

// operatorMember returns what the method behind an operator gives. A library's need not give its
// own type: `(end - start).total_seconds()` is no call of a method of datetime.
func (e *Evaluator) operatorMember(left *value.Value, name string, right value.Set) value.Set {
	if left.Kind == value.Foreign || left.Kind == value.External {
		return e.calls.externalResult(e.members.externalMember(left, name)[0], call{})
	}
	return e.containers.method(left, name, right).Like(left)
}

// soleText returns the one string that some values are. What other code may store in a
// field is rarely text, and is left out.
func soleText(s value.Set) (text string, ok bool) {
	s = s.Filter(func(v *value.Value) bool { return !v.IsField() })
	if len(s) != 1 || s[0].Kind != value.Constant || s[0].Is(value.Numeric) {
		return "", false
	}
	return s[0].Name, true
}

// joined returns the value of a Text, which is a constant if each part is.
func (e *Evaluator) joined(f *index.File, parts ir.List) value.Set {
	whole := ""
	for _, part := range f.List(parts) {
		text, ok := soleText(e.eval(f, part))
		if whole += text; !ok || len(whole) > maxConstant {
			return e.names.builtinInstance(f.Rules.String)
		}
	}
	return value.One(value.Value{Kind: value.Constant, Name: whole})
}

// arithmetic returns what `a + b` and its kin give: a string if either is one, else the wider type.
func (e *Evaluator) arithmetic(op ir.Op, left, right value.Set) value.Set {
	rules := e.view.File.Rules
	isOurs := func(v *value.Value) bool { return v.Kind == value.Instance && !v.File.Prelude }
	isString := func(v *value.Value) bool { return v.IsBuiltin(rules.String) }
	switch {
	case rules.UniformOperands && left.Any(isOurs):
		return left.With(0, value.Exact)
	case rules.UniformOperands && right.Any(isOurs):
		return right
	case op == ir.Add && right.Any(isString) && !left.Any(func(v *value.Value) bool { return v.Kind == value.Foreign || len(v.Args) > 0 }) && (len(left) == 0 || rules.FixedTypes):
		return e.names.builtinInstance(rules.String)
	case len(left) == 1 && len(right) == 1 && slices.Contains(rules.Primitives[left[0].TypeName()], right[0].TypeName()):
		return right
	case left.Any(func(v *value.Value) bool { return v.Origin.File != nil }): // `[f] + [g]`
		return slices.Clip(left).Union(right)
	}
	return left.With(0, value.Exact)
}

// promoted returns what v is as an operand of arithmetic.
func (e *Evaluator) promoted(v *value.Value) value.Set {
	if rules := e.view.File.Rules; v.IsOutside() && slices.Contains(rules.Promoted, v.TypeName()) {
		return e.names.builtinInstance(rules.Integer).Like(v)
	}
	return e.widen(v)
}
