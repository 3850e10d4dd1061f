package kotlin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// expr lowers an expression, with the sites in it.
func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "simple_identifier", "interpolated_identifier":
		return l.read(n)
	case "this_expression":
		return l.labelled(l.Self(), n.Find("type_identifier"))
	case "super_expression":
		if chosen := n.Find("user_type"); chosen.Exists() {
			return l.Cast(l.Super(), l.typ(chosen))
		}
		return l.labelled(l.Super(), cmp.Or(n.Find("type_identifier"), n.Find("simple_identifier")))
	case "navigation_expression", "indexing_expression":
		return l.suffixed(l.Value(first(n)), n.Last())
	case "call_expression":
		return l.call(n)
	case "infix_expression":
		function := lower.Next(first(n))
		callee := l.Member(l.Value(first(n)), name(function))
		return l.Site(ir.CallSite, l.Call(callee, l.Value(last(n))), l.Between(function, n))
	case "callable_reference":
		return l.callableReference(n)
	case "lambda_literal", "anonymous_function":
		return l.lambda(n, "", "")
	case "object_literal":
		return l.anonymousClass(n, "", l.bases(n))
	case "directly_assignable_expression":
		var target ir.ExprID
		for part := range n.Children() { // the grammar lists the suffixes flat
			target = l.suffixed(target, part)
		}
		return target
	case "spread_expression":
		return l.Spread(l.Value(last(n)))
	case "collection_literal":
		return l.Literal(arrayType, l.arguments(n)...)
	case "string_literal":
		return l.text(n)
	case "real_literal":
		if strings.ContainsAny(n.Text(), "fF") {
			return l.Scalar("float", n.Text())
		}
		return l.Scalar("double", n.Text())
	}
	return l.operation(n)
}

func (l *lowerer) operation(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "as_expression":
		value, typ := l.Value(first(n)), l.typ(last(n))
		if n.Has("as") {
			l.Assume(ir.Finding{Kind: ir.Narrowed, Subject: value, By: typ})
		}
		return l.Cast(value, typ)
	case "range_expression":
		bound := l.Value(first(n))
		return l.Cast(l.Binary(ir.OtherOp, bound, l.Value(last(n))), l.Apply(l.Builtin("Iterable"), l.TypeOf(bound)))
	case "check_expression":
		return l.check(n, l.Value(first(n)))
	case "disjunction_expression":
		if strings.Contains(lower.Next(first(n)).Text(), "=") { // an assignment that the grammar could not read
			assignment.Lower(&l.File, n)
			return 0
		}
	case "prefix_expression", "postfix_expression":
		switch sign := first(n); {
		case n.Has("++") || n.Has("--"):
			return lower.Step{Operand: lower.First}.Lower(&l.File, n)
		case sign.Kind() == "!" || sign.Kind() == "-" || sign.Kind() == "+":
			return l.Unary(ir.UnaryOp(sign.Kind()), l.Value(last(n)))
		case sign.Kind() == "label" && last(n).Kind() == "lambda_literal":
			return l.lambda(last(n), "", strings.TrimSuffix(sign.Text(), "@"))
		}
	}
	if form, ok := forms[n.Kind()]; ok {
		return form.Lower(&l.File, n)
	} else if !n.Exists() {
		return 0
	}
	return l.run(n, true) // parentheses, `x!!`, an annotated expression or an ERROR
}

// text lowers a string. The dollars before it, which were hidden from the grammar, say how many start a hole.
func (l *lowerer) text(n syntax.Node) ir.ExprID {
	written, height := n.Text(), l.Height()
	at, quotes := lower.Quoted(written)
	constant := func(end int) {
		if end > at && quotes == 1 {
			l.Push(l.String(lower.Backslashed(written[at:end], written)))
		} else if end > at {
			l.Push(l.String(strings.ReplaceAll(written[at:end], "\r\n", "\n")))
		}
	}
	more := strings.TrimPrefix(n.Before()[len(strings.TrimRight(n.Before(), "$")):], "$")
	for part := range n.Children() {
		sign := part.Previous()
		if part.Kind() == "string_content" || !sign.Exists() || !strings.HasSuffix(sign.Before(), more) {
			continue
		}
		constant(int(sign.Start()-n.Start()) - len(more))
		l.Push(l.Value(part))
		if at = int(part.End() - n.Start()); sign.Kind() == "${" && lower.Next(part).Exists() {
			at = int(lower.Next(part).End() - n.Start())
		}
	}
	constant(len(written) - quotes)
	return l.Joined(l.Pop(height)...)
}

// read lowers a name that may be a property.
func (l *lowerer) read(n syntax.Node) ir.ExprID {
	text := name(n)
	if text == "this" {
		return l.Self()
	} else if l.locals[text] || text == "it" || lower.IsCapitalised(text) {
		return l.Name(text)
	}
	return l.Site(ir.ReferenceSite, l.Name(text), lower.Span(n))
}

// labelled moves x, a new Self or Super, out to the scope that a label names.
func (l *lowerer) labelled(x ir.ExprID, written syntax.Node) ir.ExprID {
	for _, around := range slices.Backward(l.labels) {
		if written.Exists() && around.name == name(written) {
			x = l.Plain(x)
			if l.Exprs[x].A = int32(around.scope); lower.IsCapitalised(around.name) {
				l.Name(name(written)) // the label spells a class
			}
			break
		}
	}
	return x
}

// suffixed applies `.name`, `::name` or `[key]` to x. Anything else starts a new expression.
func (l *lowerer) suffixed(x ir.ExprID, suffix syntax.Node) ir.ExprID {
	switch member := suffix.Find("simple_identifier"); {
	case suffix.Kind() == "indexing_suffix":
		return l.Indexed(x, l.Each(lower.Among(isOperand), suffix, l.Value)...)
	case suffix.Kind() != "navigation_suffix":
		return l.Value(suffix)
	case suffix.Has("class"):
		return l.Cast(0, l.classLiteral(suffix))
	case suffix.Has("::"):
		return l.Site(ir.ReferenceSite, l.Apply(l.Member(x, name(member))), lower.Span(member))
	case member.Text() == "java" && strings.HasSuffix(suffix.Before(), "::class"):
		return x
	case lower.IsCapitalised(member.Text()):
		return l.Member(x, name(member))
	default:
		return l.Site(ir.ReferenceSite, l.Member(x, name(member)), lower.Span(member))
	}
}

// kotlinClass is the prelude's global name for kotlin.reflect.KClass.
const kotlinClass = "__KClass"

// classLiteral returns the type of the `::class` that n ends in, with any `.java` after it.
func (l *lowerer) classLiteral(n syntax.Node) ir.ExprID {
	if after, ok := strings.CutPrefix(l.Tree.Source()[n.End():], ".java"); ok && !strings.HasPrefix(after, "Object") && !strings.HasPrefix(after, "Primitive") {
		return l.Builtin("Class")
	}
	return l.Builtin(kotlinClass)
}

func (l *lowerer) callableReference(n syntax.Node) ir.ExprID {
	owner, member := n.Find("type_identifier"), n.Find("simple_identifier")
	switch {
	case n.Has("class"):
		return l.Cast(0, l.Apply(l.classLiteral(n), l.Name(name(owner))))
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
		callee, called = l.Member(l.Value(first(function)), name(member)), member
	default:
		callee = l.Value(function)
	}
	callee = l.applied(callee, suffix.Find("type_arguments"))
	arguments := l.arguments(suffix.Find("value_arguments"))
	if trailing.Exists() {
		labelled := name(called)
		if written := trailing.Find("label"); written.Exists() {
			labelled = strings.TrimSuffix(written.Text(), "@")
		}
		arguments = slices.Clone(arguments) // the lambda pushes over them
		arguments = append(arguments, l.lambda(trailing.Last(), "", labelled))
	}
	x := l.Site(ir.CallSite, l.Call(callee, arguments...), l.Between(called, n))
	if l.neverReturns(function.Text()) && !isOperand(lower.Next(n)) {
		l.Halt()
		return 0
	}
	return x
}

// neverReturns reports whether a callee is one of the standard library's that give Nothing.
func (l *lowerer) neverReturns(callee string) bool {
	return callee == "TODO" || callee == "exitProcess" || callee == "error" && !l.ownError
}

// arguments lowers the arguments, or the items, that n lists. The result is valid until the next Push.
func (l *lowerer) arguments(n syntax.Node) []ir.ExprID { return l.Each(lower.Every, n, l.argument) }

func (l *lowerer) argument(n syntax.Node) ir.ExprID {
	switch {
	case n.Kind() != "value_argument":
		return l.Value(n)
	case n.Has("="):
		return l.Named(name(n.Find("simple_identifier")), l.Value(last(n)))
	}
	return l.Value(last(n))
}
