package ruby

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Value implements lower.Host. A name that is no variable is a call, and never a reference.
func (l *lowerer) Value(n syntax.Node) ir.ExprID { return l.Node(n) }

// Node implements lower.Host. Any statement is an expression.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "":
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
			l.Eval(l.Site(ir.ImpliedSite, l.Call(l.block, args...), lower.Span(n)))
		}
	case "lambda":
		return l.literal(n, ir.Decl{Flags: ir.Anonymous}, false)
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
		element := l.element(n)
		if n.Child(1).Kind() == "range" || n.Child(2).Exists() { // a slice
			return l.Cast(element, l.TypeOf(l.Exprs[element].X()))
		}
		return element
	case "binary":
		return l.binary(n)
	case "unary":
		return l.unary(n)
	case "array", "right_assignment_list", "string_array", "symbol_array":
		return l.Container(arrayType, l.Values(n)...)
	case "hash":
		return l.Container(hashType, l.Values(n)...)
	case "pair":
		key := n.Field("key")
		if value := n.Field("value"); key.Kind() == "string" {
			return l.Pair(l.Node(key), l.Node(value))
		} else if value.Exists() {
			return l.Place(l.Pair(l.Node(key), l.Node(value)), textOf(key))
		}
		return l.Pair(l.Node(key), l.bareWord(key))
	case "splat_argument":
		return l.Spread(l.Node(n.Child(0)))
	case "hash_splat_argument":
		return l.Pair(0, l.Index(l.Node(n.Child(0)), 0))
	case "forward_argument":
		return l.Spread(0)
	case "block_argument":
		return l.blockArgument(n.Child(0))
	case "subshell":
		return l.shell(quoted.Lower(&l.File, n), n)
	case "simple_symbol", "hash_key_symbol":
		return l.String(textOf(n))
	case "heredoc_beginning":
		return l.heredoc(n)
	case "chained_string":
		return l.Joined(l.Values(n)...)
	case "character":
		return l.String(interpreted(strings.TrimPrefix(n.Text(), "?"), ""))
	case "integer":
		if number, err := strconv.ParseInt(n.Text(), 0, 32); err == nil {
			return l.Integer(int32(number))
		}
		return l.Scalar("Integer", n.Text())
	case "regex":
		return l.Cast(regex.Lower(&l.File, n), l.Builtin("Regexp"))
	case "range":
		return l.Cast(l.Binary(ir.OtherOp, l.Node(n.Field("begin")), l.Node(n.Field("end"))), l.Builtin("Range"))
	default:
		return l.control(n)
	}
	return 0
}

// element lowers `object[key]`. Several keys are a Tuple.
func (l *lowerer) element(n syntax.Node) ir.ExprID {
	items := l.Values(n)
	if len(items) > 2 {
		return l.Index(items[0], l.Tuple(items[1:]...))
	}
	items = append(items, 0, 0)
	return l.Index(items[0], items[1])
}

// field lowers `@name` or `@@name`. A class's own `@name` is not that of its instances.
func (l *lowerer) field(name string) ir.ExprID {
	if l.class.id == 0 && l.isTemplate && !l.assigned[name] {
		return l.Member(l.Name(ownInstance), name)
	} else if l.class.id == 0 {
		return l.Name(name)
	}
	if l.static && !strings.HasPrefix(name, "@@") {
		return l.Place(l.Member(l.Self(), "self."+name), name)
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
		l.foresee(n) // it may call itself
		value = l.literal(right, ir.Decl{Name: l.Str(left.Text()), Pos: l.PosOf(left.Text()), Flags: flags}, false)
	case isConstantPath(left):
		if d := l.madeClass(n, left, right); d != 0 {
			return l.Declared(d)
		}
		fallthrough
	default:
		value = l.Node(right)
	}
	l.Receive(left, value)
	return value
}

// Receive implements lower.Host.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) { l.assign(target, value, false) }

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
		l.Bind(ir.Hoist, name, 0, value).Flags = ir.Constant
	case "global_variable":
		l.Bind(ir.Assign, name, 0, value)
	case "instance_variable", "class_variable":
		if l.class.id == 0 {
			l.assigned[name] = true
			l.Bind(ir.Assign, name, 0, value).Flags = ir.Internal
		} else {
			l.Store(l.field(name), 0, value)
		}
	case "left_assignment_list", "destructured_left_assignment", "destructured_parameter":
		l.destructure(target, value, fresh)
	case "rest_assignment", "splat_parameter":
		l.assign(target.Child(0), l.Container(arrayType, value), fresh)
	case "call":
		l.setter(target, l.Node(target.Field("receiver")), value)
	case "rescue":
		l.rescue(target)
	case "element_reference":
		l.Store(l.element(target), 0, value)
	case "": // a bare `*`
	default:
		l.Store(l.Node(target), 0, value)
	}
}

func (l *lowerer) setter(target syntax.Node, receiver, value ir.ExprID) {
	method := target.Field("method")
	callee := l.Place(l.Member(receiver, method.Text()+"="), method.Text())
	l.Eval(l.Site(ir.CallSite, l.Call(callee, value), lower.Span(method)))
}

func (l *lowerer) destructure(list syntax.Node, value ir.ExprID, fresh bool) {
	position := 0
	for target := range list.Children() {
		if kind := target.Kind(); position < 0 || kind == "rest_assignment" || kind == "splat_parameter" {
			l.assign(target, l.Elem(value), fresh)
			position = -1 // no longer known
		} else {
			l.assign(target, l.Part(value, position), fresh)
			position++
		}
	}
}
