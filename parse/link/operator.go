package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// maxConstant is the length of the longest string that is told apart from others: a key, a
// path or a route. A longer one is just a string.
const maxConstant = 400

// operation returns the result of a Binary or a Unary.
func (e *evaluator) operation(f *file, x ir.Expr) set {
	switch {
	case x.Op.IsTest(), (x.Op == ir.And || x.Op == ir.Or) && !f.rules.OperandsAsResults:
		return e.builtinInstance(f.rules.Boolean)
	case x.Op == ir.And:
		return e.eval(f, x.Y())
	case x.Op.IsShortCircuit():
		return slices.Clip(e.eval(f, x.X())).union(e.eval(f, x.Y()))
	case x.Op == ir.AddressOf || x.Op == ir.Dereference: // pointers are erased
		return e.eval(f, x.X())
	case x.Kind == ir.Unary || x.Op == ir.ShiftLeft || x.Op == ir.ShiftRight:
		return e.eval(f, x.X()).flatMap(e.promoted)
	}
	left, right := e.eval(f, x.X()), e.eval(f, x.Y())
	if x.Op == ir.Add {
		l, isText := soleText(left)
		if r, ok := soleText(right); ok && isText && len(l)+len(r) <= maxConstant {
			return one(value{kind: constant, name: l + r})
		}
	}
	return e.arithmetic(left.flatMap(e.promoted), right.flatMap(e.promoted))
}

// soleText returns the one string that some values are. What other code may store in a
// field is rarely text, and is left out.
func soleText(s set) (text string, ok bool) {
	s = s.filter(func(v *value) bool { return v.kind != flowing || v.index != fieldSlot })
	if len(s) != 1 || s[0].kind != constant || s[0].is(numeric) {
		return "", false
	}
	return s[0].name, true
}

// joined returns the value of a Text, which is a constant if each part is.
func (e *evaluator) joined(f *file, parts ir.List) set {
	whole := ""
	for _, part := range f.List(parts) {
		text, ok := soleText(e.eval(f, part))
		if whole += text; !ok || len(whole) > maxConstant {
			return e.builtinInstance(f.rules.String)
		}
	}
	return one(value{kind: constant, name: whole})
}

// arithmetic returns what `a + b` and its kin give: a string if either is one, else the wider type.
func (e *evaluator) arithmetic(left, right set) set {
	rules := e.pass.file.rules
	isOurs := func(v *value) bool { return v.kind == instance && !v.file.prelude }
	isString := func(v *value) bool { return v.isBuiltin(rules.String) }
	switch {
	case left.any(isOurs) && len(rules.Primitives) == 0:
		return left.with(0, exact)
	case right.any(isOurs) && rules.StaticTypes && len(rules.Primitives) == 0: // `2 * unit`
		return right
	case right.any(isString) && !left.any(func(v *value) bool { return v.kind == foreign || len(v.args) > 0 }) && (len(left) == 0 || rules.StaticTypes):
		return e.builtinInstance(rules.String)
	case len(left) == 1 && len(right) == 1 && slices.Contains(rules.Primitives[left[0].typeName()], right[0].typeName()):
		return right
	case left.any(func(v *value) bool { return v.origin.file != nil }): // `[f] + [g]`
		return slices.Clip(left).union(right)
	}
	return left
}

// promoted returns what v is as an operand of arithmetic.
func (e *evaluator) promoted(v *value) set {
	if rules := e.pass.file.rules; v.isOutside() && slices.Contains(rules.Promoted, v.typeName()) {
		return e.builtinInstance(rules.Integer).like(v)
	}
	return e.widen(v)
}
