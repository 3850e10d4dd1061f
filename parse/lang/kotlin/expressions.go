package kotlin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// expr lowers an expression, with the sites in it.
func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "simple_identifier", "interpolated_identifier":
		return l.read(n)
	case "this_expression":
		return l.labelled(l.Self(), n.Find("type_identifier"))
	case "super_expression":
		if chosen := n.Find("user_type"); chosen.Exists() {
			return l.Cast(l.Super(), l.typ(chosen))
		}
		return l.labelled(l.Super(), firstOf(n.Find("type_identifier"), n.Find("simple_identifier")))
	case "navigation_expression", "indexing_expression":
		return l.suffixed(l.expr(first(n)), n.Last())
	case "call_expression":
		return l.call(n)
	case "infix_expression":
		function := following(first(n))
		callee := l.Member(l.expr(first(n)), name(function))
		return l.Site(ir.CallSite, l.Call(callee, l.expr(last(n))), l.Between(function, n))
	case "callable_reference":
		return l.callableReference(n)
	case "lambda_literal", "anonymous_function":
		return l.lambda(n, "", "")
	case "object_literal":
		return l.anonymousClass(n, "", l.rawBases(n))
	case "if_expression":
		return l.ifValue(n)
	case "when_expression":
		return l.whenValue(n)
	case "try_expression":
		return l.tryValue(n)
	case "jump_expression":
		l.jump(n)
		return 0
	case "spread_expression":
		return l.Spread(l.expr(last(n)))
	case "collection_literal":
		return l.Literal(arrayType, l.arguments(n)...)
	case "string_literal":
		return l.text(n)
	}
	if x := l.literal(n); x != 0 {
		return x
	}
	return l.operation(n)
}

func (l *lowerer) operation(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "as_expression":
		value, typ := l.expr(first(n)), l.typ(last(n))
		if n.Has("as") {
			l.Assume(ir.Finding{Kind: ir.Narrowed, Subject: value, By: typ})
		}
		return l.Cast(value, typ)
	case "elvis_expression":
		l.Branch(lower.Span(n), n.Text())
		return l.Union(l.expr(first(n)), l.expr(last(n)))
	case "additive_expression", "multiplicative_expression":
		return l.Operator(l.expr(first(n)), l.expr(last(n)))
	case "range_expression":
		bound := l.expr(first(n))
		l.expr(last(n))
		return l.Cast(0, l.Apply(l.Builtin("Iterable"), l.TypeOf(bound)))
	case "check_expression", "conjunction_expression", "disjunction_expression":
		l.condition(n)
	case "comparison_expression", "equality_expression":
		l.statements(n)
	default: // parentheses, a unary operator, a body or an ERROR
		if value := l.statements(n); n.Kind() != "prefix_expression" || !n.Has("!") {
			return value
		}
	}
	return l.Literal("boolean")
}

func (l *lowerer) literal(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "integer_literal", "hex_literal", "bin_literal":
		return l.Literal("int")
	case "long_literal":
		return l.Literal("long")
	case "real_literal":
		if strings.ContainsAny(n.Text(), "fF") {
			return l.Literal("float")
		}
		return l.Literal("double")
	case "character_literal":
		return l.Literal("char")
	case "boolean_literal":
		return l.Literal("boolean")
	case "null":
		return l.Literal("null")
	}
	return 0
}

// text lowers a string as the concatenation of its parts.
func (l *lowerer) text(n syntax.Node) ir.ExprID {
	var whole ir.ExprID
	for part := range n.Children() {
		var x ir.ExprID
		if content := part.Text(); part.Kind() != "string_content" {
			x = l.expr(part)
			if whole == 0 {
				whole = l.String("")
			}
		} else if unquoted, err := strconv.Unquote(`"` + content + `"`); err == nil {
			x = l.String(unquoted)
		} else {
			x = l.String(content)
		}
		if whole == 0 {
			whole = x
		} else {
			whole = l.Operator(whole, x)
		}
	}
	if whole == 0 {
		return l.String("")
	}
	return whole
}

// read lowers a name that may be a property.
func (l *lowerer) read(n syntax.Node) ir.ExprID {
	text := name(n)
	if text == "this" {
		return l.Self()
	} else if l.locals[text] || text == "it" || isCapitalised(text) {
		return l.Name(text)
	}
	return l.Site(ir.ReferenceSite, l.Name(text), lower.Span(n))
}

// labelled moves x, a new Self or Super, out to the scope that a label names.
func (l *lowerer) labelled(x ir.ExprID, written syntax.Node) ir.ExprID {
	for _, around := range slices.Backward(l.labels) {
		if written.Exists() && around.name == name(written) {
			x = l.Plain(x)
			l.Exprs[x].A = int32(around.scope)
			break
		}
	}
	return x
}

// suffixed applies `.name`, `::name` or `[key]` to x. Anything else starts a new expression.
func (l *lowerer) suffixed(x ir.ExprID, suffix syntax.Node) ir.ExprID {
	switch member := suffix.Find("simple_identifier"); {
	case suffix.Kind() == "indexing_suffix":
		return l.Index(x, l.statements(suffix))
	case suffix.Kind() != "navigation_suffix":
		return l.expr(suffix)
	case suffix.Has("class"):
		return l.Cast(0, l.Builtin("Class"))
	case suffix.Has("::"):
		return l.Site(ir.ReferenceSite, l.Apply(l.Member(x, name(member))), lower.Span(member))
	case member.Text() == "java" && strings.HasSuffix(suffix.Before(), "::class"):
		return x
	case isCapitalised(member.Text()):
		return l.Member(x, name(member))
	default:
		return l.Site(ir.ReferenceSite, l.Member(x, name(member)), lower.Span(member))
	}
}

func (l *lowerer) callableReference(n syntax.Node) ir.ExprID {
	owner, member := n.Find("type_identifier"), n.Find("simple_identifier")
	switch {
	case n.Has("class"):
		return l.Cast(0, l.Apply(l.Builtin("Class"), l.Name(name(owner))))
	case owner.Exists():
		return l.Site(ir.ReferenceSite, l.Apply(l.Member(l.Name(name(owner)), name(member))), lower.Span(member))
	}
	return l.Site(ir.ReferenceSite, l.Apply(l.Name(name(member))), lower.Span(member))
}

// call lowers a call. The grammar takes a lambda after the parentheses for a second call.
func (l *lowerer) call(n syntax.Node) ir.ExprID {
	function, suffix := first(n), n.Last()
	trailing := suffix.Find("annotated_lambda")
	if function.Kind() == "call_expression" && suffix.Child(0) == trailing && !function.Last().Has("annotated_lambda") {
		function, suffix = first(function), function.Last()
	}
	if l.inAnnotation && function.Text() == "arrayOf" {
		return l.Literal(arrayType, l.arguments(suffix.Find("value_arguments"))...)
	}
	var callee ir.ExprID
	called := function
	switch member := function.Last().Find("simple_identifier"); {
	case function.Kind() == "simple_identifier":
		callee = l.Name(name(function))
	case function.Kind() == "navigation_expression" && !function.Last().Has("::"):
		callee, called = l.Member(l.expr(first(function)), name(member)), member
	default:
		callee = l.expr(function)
	}
	callee = l.applied(callee, suffix.Find("type_arguments"))
	arguments := l.arguments(suffix.Find("value_arguments"))
	if trailing.Exists() {
		labelled := name(called)
		if written := trailing.Find("label"); written.Exists() {
			labelled = strings.TrimSuffix(written.Text(), "@")
		}
		arguments = append(arguments, l.lambda(trailing.Last(), "", labelled))
	}
	return l.Site(ir.CallSite, l.Call(callee, arguments...), l.Between(called, n))
}

// arguments lowers the arguments, or the items, that n lists.
func (l *lowerer) arguments(n syntax.Node) []ir.ExprID {
	var all []ir.ExprID
	for argument := range n.Children() {
		switch {
		case argument.Kind() != "value_argument":
			all = append(all, l.expr(argument))
		case argument.Has("="):
			all = append(all, l.Named(name(argument.Find("simple_identifier")), l.expr(last(argument))))
		default:
			all = append(all, l.expr(last(argument)))
		}
	}
	return all
}
