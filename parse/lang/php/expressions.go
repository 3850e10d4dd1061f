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
		if isExit(n.Text()) {
			l.exit(syntax.Node{})
			return 0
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
		if computed := n.Last().Child(0); computed.Exists() { // `A::{$name}`
			l.Eval(l.Node(computed))
			return 0
		}
		return l.Member(class, n.Last().Text())
	case "function_call_expression":
		l.noteCall(n)
		return l.functionCall(n)
	case "member_call_expression", "nullsafe_member_call_expression":
		return l.methodCall(n, l.Node(n.Field("object")))
	case "scoped_call_expression":
		return l.methodCall(n, l.staticReceiver(n.Field("scope")))
	case "object_creation_expression":
		return l.creation(n)
	case "anonymous_function", "arrow_function":
		return l.closure(n)
	case "assignment_expression", "reference_assignment_expression":
		value := l.Node(n.Field("right"))
		l.Receive(n.Field("left"), value)
		return value
	case "augmented_assignment_expression":
		return l.augmented(n)
	case "update_expression":
		old := l.Node(n.Field("argument"))
		op := ir.BinaryOp(n.Field("operator").Kind()[:1])
		l.update(n.Field("argument"), old, op, l.Binary(op, old, l.Integer(1)))
		return old
	case "binary_expression":
		return l.binary(n)
	case "subscript_expression":
		l.noteSubscript(n)
		return l.Index(l.Node(n.Child(0)), l.Node(n.Child(1)))
	case "array_creation_expression":
		return l.array(n)
	case "variadic_unpacking":
		return l.Spread(l.Node(n.Last()))
	case "cast_expression":
		return l.cast(l.Node(n.Field("value")), strings.ToLower(n.Field("type").Text()))
	case "yield_expression":
		if item := n.Child(0); item.Kind() == "array_element_initializer" || !item.Exists() {
			l.Yield(l.arrayItem(item))
		} else {
			l.Yield(l.Elem(l.Node(item)))
		}
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		l.include(n)
	case "shell_command_expression":
		return l.Site(ir.CallSite, l.Call(l.Builtin("shell_exec"), l.text(n)), lower.Span(n))
	case "string", "encapsed_string", "heredoc", "nowdoc":
		return l.text(n)
	case "integer":
		return l.integer(n.Text())
	default:
		return l.Lower(n)
	}
	return 0
}

func (l *lowerer) integer(text string) ir.ExprID {
	if number, err := strconv.ParseInt(text, 0, 32); err == nil {
		return l.Integer(int32(number))
	}
	return l.Scalar(numberType, text)
}

func isExit(name string) bool {
	return strings.EqualFold(name, "exit") || strings.EqualFold(name, "die")
}

func (l *lowerer) cast(value ir.ExprID, typ string) ir.ExprID {
	switch typ {
	case arrayType:
		return value
	case "string", "binary":
		return l.Cast(value, l.Builtin(stringType))
	case "object":
		return l.New(l.Builtin("stdClass"), value)
	}
	return l.Cast(value, l.Builtin(numberType))
}

func (l *lowerer) binary(n syntax.Node) ir.ExprID {
	left, operator, right := n.Field("left"), n.Field("operator"), n.Field("right")
	switch kind := operator.Kind(); {
	case kind == "instanceof":
		return l.instanceOf(left, right)
	case kind == ".":
		height := l.Height()
		l.concatenated(n)
		return l.Joined(l.Pop(height)...)
	case kind == "^" && l.src[operator.Start()] == '|': // a repaired pipe
		argument := l.Node(left)
		return l.Site(ir.CallSite, l.Call(l.Node(right), argument), lower.Span(right))
	case kind == "xor", kind == "<=>":
		return l.cast(l.Operate(ir.OtherOp, l.Node(left), operator, right), numberType)
	}
	return l.Operate(ir.BinaryOp(operator.Kind()), l.Node(left), operator, right)
}

func (l *lowerer) instanceOf(left, right syntax.Node) ir.ExprID {
	if left.Kind() == "unary_op_expression" && left.Has("!") { // the grammar binds `!` too tightly
		return l.Unary(ir.Not, l.instanceOf(left.Last(), right))
	}
	subject := l.Node(left)
	if assigned := l.Unwrapped(left); assigned.Kind() == "assignment_expression" && assigned.Field("left").Kind() == "variable_name" {
		subject = l.variable(assigned.Field("left").Text())
	}
	class := l.classOperand(right)
	test := l.Binary(ir.IsA, subject, class)
	if isName(right) {
		l.ProvesType(test, subject, class)
	}
	return test
}

func (l *lowerer) propertyAccess(n syntax.Node) ir.ExprID {
	object, name := l.Node(n.Field("object")), n.Field("name")
	if name.Kind() != "name" {
		l.Eval(object)
		l.Eval(l.Node(name))
		return 0
	}
	property := "$" + name.Text()
	x := l.Place(l.Member(object, property), name.Text())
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
	return l.Node(n)
}

// classOf lowers `X::class`, whose value is taken for the class and not for its name.
func (l *lowerer) classOf(x ir.ExprID, written syntax.Node) ir.ExprID {
	if written.Kind() == "variable_name" {
		return l.Meta(l.TypeOf(x))
	}
	return x
}

func (l *lowerer) array(n syntax.Node) ir.ExprID {
	mark := l.Height()
	for item := range n.Children() {
		l.Push(l.arrayItem(item))
	}
	items := l.Pop(mark)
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
		return l.Node(item)
	}
	first := l.Node(item.Child(0))
	if value := item.Child(1); value.Exists() {
		if key, _ := plainString(item.Child(0)); key == "callback" || strings.HasSuffix(key, "_callback") {
			if named := l.functionNamed(value); named != 0 {
				return l.Pair(first, named)
			}
		}
		return l.Pair(first, l.Node(value))
	}
	return first
}

// Receive implements lower.Host. A `foreach` receives all its items.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) {
	switch target.Kind() {
	case "variable_name":
		l.bindVariable(target.Text(), value)
	case "foreach_statement":
		each := target.Child(1)
		if each.Kind() == "pair" {
			l.Receive(each.Child(0), l.Key(value))
			each = each.Last()
		}
		l.Receive(each, l.Elem(value))
		l.assertions(target)
	case "catch_clause":
		if typ, name := l.typ(target.Field("type")), target.Field("name"); name.Exists() {
			l.bindVariable(name.Text(), l.Cast(0, typ))
		}
	case "by_ref":
		l.Receive(target.Child(0), value)
	case "list_literal", "array_creation_expression":
		l.destructure(target, value)
	case "subscript_expression":
		// Storing into a variable that was never assigned makes it an array.
		if holder := target.Child(0); holder.Kind() == "variable_name" && !l.captures && !strings.HasPrefix(holder.Text(), "$_") {
			if _, met := l.variables[holder.Text()]; !met && holder.Text() != "$this" {
				l.bindVariable(holder.Text(), l.Container(arrayType)).Pos = 0
			}
		}
		fallthrough
	default:
		l.Store(l.Node(target), 0, value)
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
				key = l.Node(n)
			case n.Previous().Kind() == "=>":
				l.Receive(n, l.Index(value, key))
			default:
				l.Receive(n, l.Part(value, position))
			}
		}
	}
	visit(list)
}

// augmented lowers `$a += $b` and its kin. `$a ??= $b` is `$a ?? ($a = $b)`.
func (l *lowerer) augmented(n syntax.Node) ir.ExprID {
	target, operator, right := n.Field("left"), n.Field("operator"), n.Field("right")
	old, op := l.Node(target), ir.BinaryOp(strings.TrimSuffix(operator.Kind(), "="))
	switch {
	case op == ir.Coalesce:
		return l.ShortCircuit(op, old, l.Through(operator.Text(), right.Text()), func() ir.ExprID {
			return l.update(target, old, ir.NoOp, l.Node(right))
		})
	case operator.Kind() == ".=":
		return l.update(target, old, ir.Add, l.Joined(old, l.Node(right)))
	}
	return l.update(target, old, op, l.Binary(op, old, l.Node(right)))
}

// update gives a value to a target that has been read as old, and returns the value.
func (l *lowerer) update(target syntax.Node, old ir.ExprID, op ir.Op, value ir.ExprID) ir.ExprID {
	if target.Kind() == "variable_name" {
		l.bindVariable(target.Text(), value).Op = op
	} else {
		l.Assign(old, op, value)
	}
	return value
}
