package swift

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) assignment(n syntax.Node) {
	target, operator := n.Field("target").Child(0), strings.TrimSuffix(n.Field("operator").Text(), "=")
	if operator == "" {
		l.Receive(target, l.Value(n.Field("result")))
		return
	}
	x, op := l.Node(target), ir.BinaryOp(operator)
	l.Assign(x, op, l.Binary(op, x, l.Value(n.Field("result"))))
}

// Receive implements lower.Host.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) {
	switch {
	case target.Text() == "_":
		l.Eval(value)
	case target.Kind() == "tuple_expression" && target.Has(","):
		for i, part := range slices.Collect(target.Fields("value")) {
			l.Receive(part, l.Part(value, i))
		}
	case target.Kind() == "self_expression":
		l.Assign(l.Self(), ir.NoOp, l.Cast(value, l.SelfType()))
	default:
		l.Assign(l.Node(target), ir.NoOp, value)
	}
}

// Match implements lower.Host. The first pattern of a case stands for all of them and their guards.
func (l *lowerer) Match(first syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	for part := range first.Parent().Children() {
		switch kind := part.Kind(); {
		case kind == "switch_pattern" && test == 0:
			test = l.pattern(part.Child(0), subject, false)
		case kind == "switch_pattern":
			test = l.Binary(ir.Or, test, l.pattern(part.Child(0), subject, false))
		case kind == syntax.ErrorKind && part.Has("switch_pattern"): // the grammar fails on `case a, b where c`
			test = l.Binary(ir.Or, test, l.Match(part.Find("switch_pattern"), subject))
		case kind != "statements":
			test = l.Both(test, l.Node(part))
		}
	}
	return test
}

// pattern binds the names in n to the parts of subject, and returns the test that it makes,
// if any. Bare names are bound only if it binds.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID, binds bool) ir.ExprID {
	return l.match(slices.Collect(n.All()), subject, binds)
}

// match lowers the parts of one pattern, such as `let .some(x) as T`.
func (l *lowerer) match(parts []syntax.Node, subject ir.ExprID, binds bool) (test ir.ExprID) {
	for _, part := range parts {
		if part.Kind() == "type_annotation" {
			subject = l.Cast(subject, l.typ(part))
		} else if part.Kind() == "as" || part.Kind() == "is" {
			typ := l.typ(part.Next())
			test, subject = l.Binary(ir.IsA, subject, typ), l.Cast(subject, typ)
		}
	}
	var enum, variant ir.ExprID
	position, wraps := int32(-1), false
	for _, part := range parts {
		var x ir.ExprID
		switch kind := part.Kind(); {
		case kind == "value_binding_pattern":
			binds = true
		case kind == "(":
			position = 0
		case kind == ",":
			position++
		case kind == "?":
			x = l.Binary(ir.NotEqual, subject, l.Scalar("nil", "nil"))
		case kind == "user_type" && part.Next().Kind() == ".":
			enum = l.typ(part)
		case kind == "simple_identifier" && part.Previous().Kind() == ".":
			if wraps = part.Text() == "some"; enum == 0 || subject != 0 && l.Exprs[subject].Kind != ir.Literal {
				enum = l.TypeOf(subject)
			}
			variant = l.Member(l.Meta(enum), identifier(part))
			x = l.Binary(ir.Matches, subject, variant)
		case kind == "simple_identifier" && (binds && position < 0 || part.FieldName() == "bound_identifier"):
			l.Bind(ir.Declare, identifier(part), 0, subject)
		case kind == "pattern" && (position < 0 || wraps), kind == "pattern" && variant == 0 && position == 0 && part.Next().Kind() == ")":
			x = l.pattern(part, subject, binds)
		case kind == "pattern" && variant != 0:
			x = l.pattern(part, l.Payload(subject, variant, l.Integer(position)), binds)
		case kind == "pattern":
			x = l.pattern(part, l.Part(subject, int(position)), binds)
		case kind == "simple_identifier" && position >= 0, kind == "type_annotation", kind == "wildcard_pattern", isType(part):
		case part.IsChild() || kind == "nil":
			x = l.Binary(ir.Matches, subject, l.Value(part))
		}
		test = l.Both(test, x)
	}
	return test
}
