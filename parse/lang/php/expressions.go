package php

import (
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
	case "variable_name":
		return l.variable(n.Text())
	case "name", "qualified_name", "relative_name":
		if n.Text() == "__CLASS__" {
			return l.className("self", n)
		}
		return l.globalName(n.Text(), n)
	case "member_access_expression", "nullsafe_member_access_expression":
		return l.propertyAccess(n)
	case "scoped_property_access_expression":
		return l.Member(l.classOperand(n.Field("scope")), n.Field("name").Text())
	case "class_constant_access_expression":
		class := l.classOperand(n.Child(0))
		if strings.EqualFold(n.Last().Text(), "class") {
			return l.classOf(class, n.Child(0))
		}
		return l.Member(class, n.Last().Text())
	case "function_call_expression":
		return l.functionCall(n)
	case "member_call_expression", "nullsafe_member_call_expression":
		return l.methodCall(n, l.expr(n.Field("object")))
	case "scoped_call_expression":
		return l.methodCall(n, l.staticReceiver(n.Field("scope")))
	case "object_creation_expression":
		return l.creation(n)
	case "anonymous_function", "arrow_function":
		return l.closure(n)
	case "assignment_expression", "reference_assignment_expression":
		value := l.expr(n.Field("right"))
		l.assign(n.Field("left"), value)
		return value
	case "augmented_assignment_expression":
		return l.augmented(n)
	case "binary_expression", "unary_op_expression":
		return l.condition(n).value
	case "conditional_expression":
		return l.conditional(n)
	case "match_expression":
		return l.cases(n)
	case "subscript_expression":
		return l.Index(l.expr(n.Child(0)), l.expr(n.Child(1)))
	case "array_creation_expression":
		return l.array(n)
	case "parenthesized_expression", "error_suppression_expression", "clone_expression", "by_ref", "argument":
		return l.expr(n.Last())
	case "variadic_unpacking":
		return l.Spread(l.expr(n.Last()))
	case "cast_expression":
		if value := l.expr(n.Field("value")); strings.EqualFold(n.Field("type").Text(), arrayType) {
			return value
		}
	case "throw_expression":
		l.Site(ir.RaiseSite, l.expr(n.Child(0)), lower.Span(n))
	case "yield_expression":
		if item := n.Child(0); item.Kind() == "array_element_initializer" {
			l.Yield(l.arrayItem(item))
		} else if item.Exists() {
			l.Yield(l.Elem(l.expr(item)))
		}
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		l.include(n)
	case "shell_command_expression":
		return l.Site(ir.CallSite, l.Call(l.Builtin("shell_exec"), l.interpolated(n)), lower.Span(n))
	case "string", "encapsed_string":
		if text, ok := plainString(n); ok {
			return l.String(text)
		}
		return l.interpolated(n)
	case "heredoc", "nowdoc":
		l.interpolated(n.Field("value"))
		return l.SomeString()
	case "integer":
		return l.integer(n.Text())
	case "null", "boolean":
		return l.Literal("null")
	case "float":
		return l.Literal("int")
	default:
		l.statements(n)
	}
	return 0
}

func (l *lowerer) integer(text string) ir.ExprID {
	if number, err := strconv.ParseInt(text, 0, 32); err == nil {
		return l.Integer(int32(number))
	}
	return l.Literal("int")
}

// plainString returns the text of a string that has nothing interpolated.
func plainString(n syntax.Node) (string, bool) {
	if kind := n.Kind(); kind != "string" && kind != "encapsed_string" {
		return "", false
	}
	for part := range n.Children() {
		if !isText(part) {
			return "", false
		}
	}
	text := strings.TrimLeft(n.Text(), "bB")
	if len(text) < 2 {
		return "", false
	}
	return strings.ReplaceAll(text[1:len(text)-1], `\\`, `\`), true
}

func isText(part syntax.Node) bool {
	return part.Kind() == "string_content" || part.Kind() == "escape_sequence" || part.Kind() == "nowdoc_string"
}

func (l *lowerer) interpolated(n syntax.Node) ir.ExprID {
	const maxJoined = 12
	whole, parts := l.String(""), 0
	for part := range n.Children() {
		var x ir.ExprID
		if parts++; !isText(part) {
			x = l.expr(part)
		} else if parts <= maxJoined {
			x = l.String(part.Text())
		}
		if parts <= maxJoined {
			whole = l.Operator(whole, x)
		}
	}
	if parts > maxJoined {
		return l.SomeString()
	}
	return whole
}

func (l *lowerer) propertyAccess(n syntax.Node) ir.ExprID {
	object, name := l.expr(n.Field("object")), n.Field("name")
	if name.Kind() != "name" {
		l.expr(name)
		return 0
	}
	property := "$" + name.Text()
	x := l.Member(object, property)
	if property != l.hooked {
		l.Site(ir.ReferenceSite, x, lower.Span(name))
	}
	return x
}

// classOperand lowers what stands before `::` or after `new`: a class, or a value.
func (l *lowerer) classOperand(n syntax.Node) ir.ExprID {
	if isName(n) || n.Kind() == "relative_scope" {
		return l.className(n.Text(), n)
	}
	return l.expr(n)
}

// classOf lowers `X::class`, whose value is taken for the class and not for its name.
func (l *lowerer) classOf(x ir.ExprID, written syntax.Node) ir.ExprID {
	if written.Kind() == "variable_name" {
		return l.Meta(l.TypeOf(x))
	}
	return x
}

func (l *lowerer) array(n syntax.Node) ir.ExprID {
	mark := len(l.stack)
	for item := range n.Children() {
		l.push(l.arrayItem(item))
	}
	items := l.pop(mark)
	array := l.Container(arrayType, items...)
	if len(items) == 2 && l.Exprs[items[1]].Kind == ir.String {
		if method := l.methodNamed(items[0], n.Child(0).Child(0), n.Child(1).Child(0)); method != 0 {
			if n.Child(0).Child(0).Kind() != "class_constant_access_expression" && n.Child(0).Text() != "$this" {
				return l.Union(method, array) // it may be data after all
			}
			return method
		}
	}
	return array
}

func (l *lowerer) arrayItem(item syntax.Node) ir.ExprID {
	if item.Kind() != "array_element_initializer" {
		return l.expr(item)
	}
	first := l.expr(item.Child(0))
	if value := item.Child(1); value.Exists() {
		if key, _ := plainString(item.Child(0)); key == "callback" || strings.HasSuffix(key, "_callback") {
			if named := l.functionNamed(value); named != 0 {
				return l.Pair(first, named)
			}
		}
		return l.Pair(first, l.expr(value))
	}
	return first
}

func (l *lowerer) assign(target syntax.Node, value ir.ExprID) {
	switch target.Kind() {
	case "variable_name":
		l.bindVariable(target.Text(), 0, value)
	case "by_ref":
		l.assign(target.Child(0), value)
	case "list_literal", "array_creation_expression":
		l.destructure(target, value)
	case "subscript_expression":
		// Storing into a variable that was never assigned makes it an array.
		if holder := target.Child(0); holder.Kind() == "variable_name" && !l.captures && !strings.HasPrefix(holder.Text(), "$_") {
			if _, met := l.variables[holder.Text()]; !met && holder.Text() != "$this" {
				l.bindVariable(holder.Text(), 0, l.Container(arrayType))
			}
		}
		fallthrough
	default:
		l.Store(l.expr(target), 0, value)
	}
}

// destructure lowers `[$a, , 'key' => $b]` as a target.
func (l *lowerer) destructure(list syntax.Node, value ir.ExprID) {
	position, key := 0, ir.ExprID(0)
	var visit func(syntax.Node)
	visit = func(holder syntax.Node) {
		for n := range holder.All() {
			switch {
			case n.Kind() == ",":
				position++
			case !n.IsNamed() || n.Kind() == "comment":
			case n.Kind() == "array_element_initializer":
				visit(n)
			case n.Next().Kind() == "=>":
				key = l.expr(n)
			case n.Previous().Kind() == "=>":
				l.assign(n, l.Index(value, key))
			default:
				l.assign(n, l.Part(value, position))
			}
		}
	}
	visit(list)
}

func (l *lowerer) augmented(n syntax.Node) ir.ExprID {
	target, operator := n.Field("left"), n.Field("operator").Kind()
	old, value := l.expr(target), l.expr(n.Field("right"))
	switch {
	case operator == "??=":
		l.branch(n, target)
		if target.Kind() == "variable_name" {
			l.assign(target, l.Union(old, value))
		} else {
			l.Store(old, 0, value)
		}
		return l.Union(old, value)
	case operator == ".=" && target.Kind() == "variable_name":
		l.assign(target, l.SomeString())
	}
	return old
}
