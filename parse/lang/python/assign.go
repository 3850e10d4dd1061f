package python

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// assignment lowers `left: type = right`, and returns the value.
func (l *lowerer) assignment(n syntax.Node) ir.ExprID {
	left, right := n.Field("left"), n.Field("right")
	if left.Kind() == "identifier" {
		name := left.Text()
		if right.Kind() == "lambda" {
			return l.lambda(right, name, n)
		}
		if l.typeAssignment(name, n) {
			return 0
		}
		if l.loadModules(name, right); name == "__all__" && right.Exists() {
			l.offer(right)
		}
	}
	value, typ := l.Value(right), l.annotation(n.Field("type"))
	if l.body == classBody && right.Kind() == "call" {
		typ = cmp.Or(typ, l.relation(right))
	}
	isMember := l.body == enumBody && right.Exists() && !strings.HasPrefix(left.Text(), "_")
	if isMember {
		typ = l.Declared(l.Current())
	}
	l.assign(left, ir.Hoist, typ, value)
	if left.Kind() == "identifier" && (isMember || l.typingForm(n.Field("type")) == "Final") {
		l.Binds[len(l.Binds)-1].Flags |= ir.Constant
	}
	return value
}

// augmented lowers `left += right` and its kin.
func (l *lowerer) augmented(n syntax.Node) {
	left, right := n.Field("left"), n.Field("right")
	if left.Text() == "__all__" {
		l.offer(right)
	}
	target, op := l.Node(left), ir.BinaryOp(strings.TrimSuffix(n.Field("operator").Text(), "="))
	if value := l.Binary(op, target, l.Value(right)); left.Kind() == "identifier" {
		l.bindName(left.Text(), ir.Hoist, 0, value).Op = op
	} else {
		l.Assign(target, op, value)
	}
}

// Receive implements lower.Host.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) {
	if target.Kind() == "except_clause" {
		l.handler(target)
	} else {
		l.assign(target, ir.Hoist, 0, value)
	}
}

// assign gives a value to a target: a name, a member, an item, or a pattern of them.
func (l *lowerer) assign(target syntax.Node, kind ir.BindKind, typ, value ir.ExprID) {
	switch target.Kind() {
	case "identifier":
		l.bindName(target.Text(), kind, typ, value)
	case "attribute", "subscript":
		l.Store(l.Node(target), typ, value)
	case "parenthesized_expression":
		l.assign(target.Child(0), kind, typ, value)
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		if target.Kind() == "tuple_pattern" && !target.Has(",") {
			l.assign(target.Child(0), kind, typ, value)
			return
		}
		l.unpack(target, value, func(part syntax.Node, value ir.ExprID) { l.assign(part, kind, 0, value) })
	case "list_splat_pattern", "list_splat":
		l.assign(target.Child(0), kind, 0, value)
	default:
		l.Node(target)
	}
}

// unpack hands each part of a sequence pattern its share of value.
func (l *lowerer) unpack(pattern syntax.Node, value ir.ExprID, each func(syntax.Node, ir.ExprID)) {
	// Positions after a starred part are known only if the value is written out.
	var written []ir.ExprID
	if e := l.Exprs[value]; e.Kind == ir.Tuple {
		written = l.list(e.Items())
	}
	count := 0
	for range pattern.Children() {
		count++
	}
	position, counted := 0, true
	for part := range pattern.Children() {
		switch starred, spare := strings.HasPrefix(part.Text(), "*"), len(written)-count; {
		case starred && spare >= -1 && written != nil && counted && position+spare < len(written):
			each(part, l.Container("list", written[position:position+spare+1]...))
			position += spare
		case starred:
			each(part, l.Container("list", l.Spread(value)))
			counted = false
		case counted:
			each(part, l.Part(value, position))
		default:
			each(part, l.Elem(value))
		}
		position++
	}
}

func (l *lowerer) bindName(name string, kind ir.BindKind, typ, value ir.ExprID) *ir.Bind {
	if name == l.receiver {
		l.receiver = ""
	}
	if kind == ir.Hoist && slices.Contains(l.outer, name) {
		kind = ir.Assign
	}
	bind := l.Bind(kind, name, typ, value)
	if bind.Flags = l.privacy(name); l.body != functionBody && isCapitals(name) {
		bind.Flags |= ir.Constant
	}
	return bind
}

// isCapitals reports whether a name is spelled as constants are.
func isCapitals(name string) bool {
	return !strings.ContainsFunc(name, unicode.IsLower) && strings.ContainsFunc(name, unicode.IsUpper)
}

// unset lowers a target of `del`. To delete a member or an item writes to it.
func (l *lowerer) unset(target syntax.Node) {
	switch target.Kind() {
	case "attribute", "subscript":
		l.Assign(l.Node(target), ir.OtherOp, 0)
	case "expression_list":
		for each := range target.Children() {
			l.unset(each)
		}
	default:
		l.Statement(target)
	}
}
