package python

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Match implements lower.Host.
func (l *lowerer) Match(label syntax.Node, subject ir.ExprID) ir.ExprID {
	if clause := label.Parent(); clause.Has(",") { // `case a, b:`
		var test ir.ExprID
		position := 0
		for part := range clause.Children() {
			if part.Kind() == "case_pattern" {
				test = l.also(test, part, l.Part(subject, position))
				position++
			}
		}
		return l.partial(test)
	}
	test, typ := l.pattern(label, subject)
	return l.Proves(test, ir.Finding{Kind: ir.Narrowed, Subject: subject, By: typ}, ir.Finding{})
}

// matchesAll reports whether a case's pattern is `_` or a name to capture.
func matchesAll(label syntax.Node) bool {
	return (label.Text() == "_" || isCapture(label.Child(0))) && !label.Parent().Has(",")
}

func isCapture(n syntax.Node) bool { return n.Kind() == "dotted_name" && !n.Has(".") }

// partial returns a test that also needs something with no expression, such as a length.
func (l *lowerer) partial(test ir.ExprID) ir.ExprID {
	if test == 0 {
		return 0
	}
	return l.Binary(ir.And, 0, test)
}

// also adds to a test that of a pattern within.
func (l *lowerer) also(test ir.ExprID, n syntax.Node, subject ir.ExprID) ir.ExprID {
	inner, _ := l.pattern(n, subject)
	return l.joinTests(ir.And, test, inner)
}

// pattern binds the names in a case pattern. It returns the test that it makes and the
// type that it demands, if any.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) (test, typ ir.ExprID) {
	switch n.Kind() {
	case "case_pattern":
		return l.pattern(n.Child(0), subject)
	case "dotted_name":
		if !isCapture(n) {
			return l.Binary(ir.Equal, subject, l.named(compact(n.Text()))), 0
		}
		l.bindName(n.Text(), ir.Hoist, 0, subject)
	case "splat_pattern":
		l.assign(n.Child(0), ir.Hoist, 0, subject)
	case "as_pattern":
		if test, typ = l.pattern(n.Child(0), subject); typ != 0 {
			subject = l.Cast(subject, typ)
		}
		l.bindName(n.Last().Text(), ir.Hoist, 0, subject)
	case "union_pattern":
		height := l.Height()
		for alternative := range n.Children() {
			inner, typ := l.pattern(alternative, subject)
			if l.Push(typ); alternative == n.Child(0) {
				test = inner
			} else {
				test = l.Binary(ir.Or, test, inner)
			}
		}
		typ = l.Union(l.Pop(height)...)
	case "list_pattern", "tuple_pattern":
		if n.Kind() == "tuple_pattern" && !n.Has(",") {
			return l.pattern(n.Child(0), subject)
		}
		l.unpack(n, subject, func(part syntax.Node, value ir.ExprID) { test = l.also(test, part, value) })
		test = l.partial(test)
	case "dict_pattern":
		for value := range n.Fields("value") {
			test = l.also(test, value, l.Index(subject, l.constant(value.Previous().Previous())))
		}
		test = l.partial(l.also(test, n.Find("splat_pattern"), subject))
	case "class_pattern":
		return l.classPattern(n, subject)
	case "string", "concatenated_string", "integer", "float", "true", "false", "none":
		test = l.Binary(ir.Equal, subject, l.constant(n))
	}
	return test, typ
}

// constant lowers a value that a pattern compares with.
func (l *lowerer) constant(n syntax.Node) ir.ExprID {
	if n.Kind() == "dotted_name" {
		return l.named(compact(n.Text()))
	}
	if n.Previous().Kind() == "-" {
		return l.Unary(ir.Negate, l.Node(n))
	}
	return l.Node(n)
}

func (l *lowerer) classPattern(n syntax.Node, subject ir.ExprID) (test, typ ir.ExprID) {
	typ = l.named(compact(n.Child(0).Text()))
	test, position := l.Binary(ir.IsA, subject, typ), int32(0)
	for part := range n.Children() {
		if part.Kind() != "case_pattern" {
			continue
		}
		keyword, alias := part.Child(0), ""
		if keyword.Kind() == "as_pattern" && keyword.Child(0).Child(0).Kind() == "keyword_pattern" {
			// The grammar reads `key=pattern as name` as `(key=pattern) as name`.
			keyword, alias = keyword.Child(0).Child(0), keyword.Last().Text()
		}
		if keyword.Kind() != "keyword_pattern" {
			test = l.also(test, part, l.Payload(subject, typ, l.Integer(position)))
			position++
			continue
		}
		member := l.Member(l.Cast(subject, typ), keyword.Child(0).Text())
		inner, demanded := l.pattern(keyword.Child(1), member)
		if test = l.joinTests(ir.And, test, inner); alias != "" {
			l.bindName(alias, ir.Hoist, 0, l.Cast(member, demanded))
		}
	}
	return test, typ
}
