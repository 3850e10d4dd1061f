package python

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// test is a lowered condition, and what each outcome tells.
type test struct {
	value           ir.ExprID
	ifTrue, ifFalse []ir.Finding
}

// decision lowers a condition that counts towards complexity.
func (l *lowerer) decision(n syntax.Node) test {
	l.Branch(lower.Span(n), n.Text())
	return l.condition(n)
}

func (l *lowerer) condition(n syntax.Node) test {
	switch n.Kind() {
	case "parenthesized_expression":
		return l.condition(n.Child(0))
	case "not_operator":
		t := l.condition(n.Field("argument"))
		return test{l.Literal("bool"), t.ifFalse, t.ifTrue}
	case "boolean_operator":
		return l.shortCircuit(n, false)
	case "comparison_operator":
		return l.comparison(n)
	case "call":
		return l.callTest(n)
	}
	return test{value: l.expr(n)}
}

// shortCircuit lowers `a and b` or `a or b`; used says that its value goes somewhere.
func (l *lowerer) shortCircuit(n syntax.Node, used bool) test {
	operand := func(n syntax.Node) test {
		switch {
		case n.Kind() == "boolean_operator":
			return l.shortCircuit(n, used)
		case used && n.Kind() == "identifier":
			return test{value: l.value(n)}
		}
		return l.condition(n)
	}
	left, operator := operand(n.Field("left")), n.Field("operator")
	l.Branch(l.Between(operator, n), l.textBetween(operator, n))
	known := left.ifFalse
	if operator.Kind() == "and" {
		known = left.ifTrue
	}
	if len(known) > 0 {
		l.Enter(ir.BlockScope)
		defer l.Leave()
		l.Assume(known...)
	}
	right := operand(n.Field("right"))
	if operator.Kind() == "and" {
		return test{right.value, append(left.ifTrue, right.ifTrue...), l.either(left.ifFalse, right.ifFalse)}
	}
	return test{l.Union(left.value, right.value), l.either(left.ifTrue, right.ifTrue), append(left.ifFalse, right.ifFalse...)}
}

// either returns what is known when one of two sets of findings holds.
func (l *lowerer) either(xs, ys []ir.Finding) []ir.Finding {
	if len(xs) != 1 || len(ys) != 1 || xs[0].Kind != ir.Narrowed || ys[0].Kind != ir.Narrowed {
		return nil
	}
	x, y := l.Exprs[l.Plain(xs[0].Subject)], l.Exprs[l.Plain(ys[0].Subject)]
	if x.Kind != ir.Name || y.Kind != ir.Name || x.A != y.A {
		return nil
	}
	return []ir.Finding{{Kind: ir.Narrowed, Subject: xs[0].Subject, By: l.Union(xs[0].By, ys[0].By)}}
}

// comparison lowers a chain of comparisons. `type(x) is C` tells the type of x.
func (l *lowerer) comparison(n syntax.Node) test {
	height := len(l.stack)
	for operand := range n.Children() {
		l.push(l.expr(operand))
	}
	operands, t := l.pop(height), test{value: l.Literal("bool")}
	if len(operands) != 2 {
		return t
	}
	class := l.Exprs[operands[0]]
	if class.Kind != ir.Meta || l.Exprs[class.X()].Kind != ir.TypeOf || !l.isTypeName(n.Last()) {
		return t
	}
	found := []ir.Finding{{Kind: ir.Narrowed, Subject: l.Exprs[class.X()].X(), By: operands[1]}}
	switch n.Field("operators").Kind() {
	case "is", "==":
		t.ifTrue = found
	case "is not", "!=":
		t.ifFalse = found
	}
	return t
}

// callTest lowers a call that may test the type of its first argument.
func (l *lowerer) callTest(n syntax.Node) test {
	t := test{value: l.expr(n)}
	call := l.Exprs[t.value]
	if call.Kind != ir.Call || call.Items() == 0 {
		return t
	}
	args := l.list(call.Items())
	subject := args[0]
	if first := n.Field("arguments").Child(0); first.Kind() == "named_expression" {
		subject = l.name(first.Field("name").Text())
	}
	switch name := n.Field("function").Text(); name {
	case "isinstance", "issubclass":
		if len(args) != 2 {
			break
		}
		typ := l.classes(args[1])
		if name == "issubclass" {
			typ = l.Meta(typ)
		}
		t.ifTrue = []ir.Finding{{Kind: ir.Narrowed, Subject: subject, By: typ}}
		t.ifFalse = []ir.Finding{{Kind: ir.Excluded, Subject: subject, By: typ}}
	case "hasattr", "callable", "len", "any", "all":
	default:
		if kind := l.Exprs[l.Plain(subject)].Kind; kind == ir.Name || kind == ir.Member {
			t.ifTrue = []ir.Finding{{Kind: ir.Guarded, Subject: subject, By: t.value}}
		}
	}
	return t
}

// classes turns a class, or a tuple of classes, into a type.
func (l *lowerer) classes(x ir.ExprID) ir.ExprID {
	if e := l.Exprs[x]; e.Kind == ir.Tuple {
		return l.Union(l.list(e.Items())...)
	}
	return x
}

// conditional lowers `a if test else b`.
func (l *lowerer) conditional(n syntax.Node) ir.ExprID {
	t := l.decision(n.Child(1))
	arm := func(n syntax.Node, known []ir.Finding) ir.ExprID {
		l.Enter(ir.BlockScope)
		defer l.Leave()
		l.Assume(known...)
		return l.value(n)
	}
	return l.Union(arm(n.Child(0), t.ifTrue), arm(n.Child(2), t.ifFalse))
}

func (l *lowerer) matchStatement(n syntax.Node) {
	height := len(l.stack)
	for subject := range n.Fields("subject") {
		l.push(l.expr(subject))
	}
	var subject ir.ExprID
	if subjects := l.pop(height); len(subjects) == 1 {
		subject = subjects[0]
	} else {
		subject = l.Tuple(subjects...)
	}
	for clause := range n.Field("body").Children() {
		if clause.Kind() != "case_clause" {
			l.statement(clause)
			continue
		}
		l.Enter(ir.BlockScope)
		l.caseClause(clause, subject)
		l.Leave()
	}
}

func (l *lowerer) caseClause(n syntax.Node, subject ir.ExprID) {
	first, guard := n.Child(0), n.Field("guard")
	if n.Has(",") {
		position := 0
		for part := range n.Children() {
			if part.Kind() == "case_pattern" {
				l.pattern(part, l.Part(subject, position))
				position++
			}
		}
	} else {
		l.Assume(ir.Finding{Kind: ir.Narrowed, Subject: subject, By: l.pattern(first, subject)})
	}
	if isDefault := first.Text() == "_" || isCapture(first.Child(0)); !isDefault || n.Has(",") {
		l.Branch(lower.Span(first), "case "+first.Text())
	}
	if guard.Exists() {
		l.Assume(l.decision(guard.Child(0)).ifTrue...)
	}
	l.statements(n.Field("consequence"))
}

func isCapture(n syntax.Node) bool { return n.Kind() == "dotted_name" && !n.Has(".") }

// pattern binds the names in a case pattern, and returns the type that it demands, if any.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) ir.ExprID {
	switch n.Kind() {
	case "case_pattern":
		return l.pattern(n.Child(0), subject)
	case "dotted_name":
		if isCapture(n) {
			l.bindName(n.Text(), ir.Hoist, 0, subject)
		}
	case "splat_pattern":
		if name := n.Child(0); name.Exists() {
			l.bindName(name.Text(), ir.Hoist, 0, subject)
		}
	case "as_pattern":
		typ := l.pattern(n.Child(0), subject)
		if typ != 0 {
			subject = l.Cast(subject, typ)
		}
		l.bindName(n.Last().Text(), ir.Hoist, 0, subject)
		return typ
	case "union_pattern":
		height := len(l.stack)
		for alternative := range n.Children() {
			l.push(l.pattern(alternative, subject))
		}
		return l.Union(l.pop(height)...)
	case "list_pattern", "tuple_pattern":
		if n.Kind() == "tuple_pattern" && !n.Has(",") {
			return l.pattern(n.Child(0), subject)
		}
		l.unpack(n, subject, func(part syntax.Node, value ir.ExprID) { l.pattern(part, value) })
	case "dict_pattern":
		for value := range n.Fields("value") {
			l.pattern(value, l.Index(subject, l.expr(value.Previous().Previous())))
		}
		l.pattern(n.Find("splat_pattern"), subject)
	case "class_pattern":
		return l.classPattern(n, subject)
	}
	return 0
}

func (l *lowerer) classPattern(n syntax.Node, subject ir.ExprID) ir.ExprID {
	typ, position := l.named(compact(n.Child(0).Text())), int32(0)
	for part := range n.Children() {
		if part.Kind() != "case_pattern" {
			continue
		}
		keyword := part.Child(0)
		if keyword.Kind() == "as_pattern" && keyword.Child(0).Child(0).Kind() == "keyword_pattern" {
			// The grammar reads `key=pattern as name` as `(key=pattern) as name`.
			name := keyword.Last().Text()
			keyword = keyword.Child(0).Child(0)
			l.bindName(name, ir.Hoist, 0, l.Cast(0, l.pattern(keyword.Child(1), 0)))
		} else if keyword.Kind() == "keyword_pattern" {
			l.pattern(keyword.Child(1), l.Member(l.Cast(subject, typ), keyword.Child(0).Text()))
		} else {
			l.pattern(part, l.Payload(subject, typ, l.Integer(position)))
			position++
		}
	}
	return typ
}
