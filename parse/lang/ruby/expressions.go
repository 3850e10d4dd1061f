package ruby

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// expr lowers an expression, which any statement is, with the sites in it.
func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "", "empty_statement", "undef", "uninterpreted":
	case "identifier", "super":
		return l.bareWord(n)
	case "constant", "scope_resolution":
		return l.constant(n)
	case "self":
		return l.self()
	case "instance_variable", "class_variable":
		return l.field(n.Text())
	case "global_variable":
		return l.Name(n.Text())
	case "call":
		return l.call(n)
	case "yield":
		// What it gives is not followed: that would mix up the blocks of all callers.
		if args := l.arguments(n, false); l.block != 0 {
			l.Site(ir.ImpliedSite, l.Call(l.block, args...), lower.Span(n))
		}
	case "lambda":
		return l.lambda(n, ir.Decl{Flags: ir.Anonymous}, false)
	case "class", "module":
		l.classDefinition(n)
	case "singleton_class":
		l.singleton(n, n.Field("value"), func() { l.statements(n.Field("body")) })
	case "method":
		l.methodDefinition(n)
	case "singleton_method":
		l.singleton(n, n.Field("object"), func() { l.methodDefinition(n) })
	case "alias":
		l.alias(n, n.Field("name"), n.Field("alias"))
	case "assignment":
		return l.assignment(n)
	case "operator_assignment":
		return l.operatorAssignment(n)
	case "element_reference":
		object := l.expr(n.Field("object"))
		if key := n.Child(1); key.Kind() != "range" && !n.Child(2).Exists() {
			return l.Index(object, l.expr(key))
		}
		l.items(n)
		return object // a slice
	case "binary", "unary":
		return l.condition(n).value
	case "array", "right_assignment_list", "string_array", "symbol_array":
		return l.Container(arrayType, l.items(n)...)
	case "hash":
		return l.Container(hashType, l.items(n)...)
	case "pair":
		key := n.Field("key")
		if value := n.Field("value"); value.Exists() {
			return l.Pair(l.expr(key), l.expr(value))
		}
		return l.Pair(l.expr(key), l.bareWord(key))
	case "splat_argument":
		return l.Spread(l.expr(n.Child(0)))
	case "hash_splat_argument":
		return l.Pair(0, l.Index(l.expr(n.Child(0)), 0))
	case "forward_argument":
		return l.Spread(0)
	case "block_argument":
		return l.blockArgument(n.Child(0))
	case "subshell":
		return l.Site(ir.CallSite, l.Call(l.Builtin("`"), l.text(n)), lower.Span(n))
	case "simple_symbol", "hash_key_symbol":
		return l.String(textOf(n))
	case "string", "delimited_symbol", "bare_string", "bare_symbol":
		return l.text(n)
	case "heredoc_beginning", "heredoc_body", "chained_string", "character":
		l.statements(n)
		return l.SomeString()
	case "integer":
		if number, err := strconv.ParseInt(n.Text(), 0, 32); err == nil {
			return l.Integer(int32(number))
		}
		return l.Literal("Integer")
	case "float":
		return l.Literal("Float")
	case "nil", "true", "false":
		return l.Literal(nilType)
	case "regex":
		l.statements(n)
		return l.Literal("Regexp")
	case "range":
		l.statements(n)
		return l.Literal("Range")
	default:
		return l.control(n)
	}
	return 0
}

// items lowers the children of n but its object. The result is valid until the next push.
func (l *lowerer) items(n syntax.Node) []ir.ExprID {
	mark := len(l.stack)
	for item := range n.All() {
		if item.Kind() == "heredoc_body" {
			l.expr(item)
		} else if item.IsNamed() && item.Kind() != "comment" && item.FieldName() != "object" {
			l.push(l.expr(item))
		}
	}
	return l.pop(mark)
}

func (l *lowerer) text(n syntax.Node) ir.ExprID {
	if text := textOf(n); text != "" {
		return l.String(text)
	}
	const maxJoined = 12
	whole, parts := l.String(""), 0
	for part := range n.Children() {
		var x ir.ExprID
		if parts++; part.Kind() == "interpolation" {
			x = l.statements(part)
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

// field lowers `@name` or `@@name`. A class's own `@name` is not that of its instances.
func (l *lowerer) field(name string) ir.ExprID {
	if l.class.id == 0 {
		return l.Name(name)
	}
	if l.static && !strings.HasPrefix(name, "@@") {
		name = "self." + name
	}
	return l.Member(l.Self(), name)
}

func (l *lowerer) assignment(n syntax.Node) ir.ExprID {
	left, right := n.Field("left"), n.Field("right")
	var value ir.ExprID
	switch {
	case isLambda(right) && (left.Kind() == "identifier" || left.Kind() == "constant"):
		// A name would make one in a class body an instance's method.
		flags := ir.Unbound
		if l.inBody() {
			flags |= ir.Static
		}
		if left.Kind() == "identifier" {
			if _, known := l.locals[left.Text()]; !known {
				l.locals[left.Text()] = l.Current() // it may call itself
			}
		}
		value = l.lambda(right, ir.Decl{Name: l.Str(left.Text()), Flags: flags}, false)
	case isConstantPath(left):
		if d := l.madeClass(n, left, right); d != 0 {
			return l.Declared(d)
		}
		fallthrough
	default:
		value = l.expr(right)
	}
	l.assign(left, value, false)
	return value
}

// assign stores a value. With fresh, a name is a new variable, as a block's parameter is.
func (l *lowerer) assign(target syntax.Node, value ir.ExprID, fresh bool) {
	switch name := target.Text(); target.Kind() {
	case "identifier":
		if fresh {
			l.declare(name, value)
		} else {
			l.assignLocal(name, value)
		}
	case "constant":
		l.Bind(ir.Hoist, name, 0, value)
	case "global_variable":
		l.Bind(ir.Assign, name, 0, value)
	case "instance_variable", "class_variable":
		if l.class.id == 0 {
			l.Bind(ir.Assign, name, 0, value).Flags = ir.Internal
		} else {
			l.Store(l.field(name), 0, value)
		}
	case "left_assignment_list", "destructured_left_assignment", "destructured_parameter":
		l.destructure(target, value, fresh)
	case "rest_assignment", "splat_parameter":
		l.assign(target.Child(0), l.Container(arrayType, value), fresh)
	case "call":
		l.setter(target, l.expr(target.Field("receiver")), value)
	default:
		l.Store(l.expr(target), 0, value)
	}
}

func (l *lowerer) setter(target syntax.Node, receiver, value ir.ExprID) {
	method := target.Field("method")
	l.Site(ir.CallSite, l.Call(l.Member(receiver, method.Text()+"="), value), lower.Span(method))
}

func (l *lowerer) destructure(list syntax.Node, value ir.ExprID, fresh bool) {
	position := 0
	for target := range list.Children() {
		l.assign(target, l.Part(value, position), fresh)
		position++
	}
}

func (l *lowerer) operatorAssignment(n syntax.Node) ir.ExprID {
	left, operator := n.Field("left"), n.Field("operator").Kind()
	var old, receiver ir.ExprID
	switch _, known := l.locals[left.Text()]; {
	case left.Kind() == "call":
		method := left.Field("method")
		receiver = l.expr(left.Field("receiver"))
		old = l.Site(ir.CallSite, l.Call(l.Member(receiver, method.Text())), lower.Span(method))
	case known || left.Kind() != "identifier":
		old = l.expr(left)
	}
	stored := l.expr(n.Field("right"))
	value := l.Union(old, stored)
	if operator == "||=" || operator == "&&=" {
		l.Branch(lower.Span(n), left.Text()+" "+operator)
	} else {
		value = l.Operator(old, stored)
		stored = value
	}
	switch left.Kind() {
	case "call":
		l.setter(left, receiver, stored)
	case "element_reference":
		l.Store(old, 0, stored)
	case "identifier":
		l.assign(left, value, false)
	default:
		l.assign(left, stored, false)
	}
	return value
}
