package python

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// value lowers an expression whose value is passed, stored or returned.
func (l *lowerer) value(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier":
		if n.Text() != l.receiver {
			return l.Site(ir.ReferenceSite, l.name(n.Text()), lower.Span(n))
		}
	case "parenthesized_expression":
		return l.value(n.Child(0))
	}
	return l.expr(n)
}

func (l *lowerer) name(name string) ir.ExprID {
	if name == l.receiver && name != "" {
		return l.Self()
	}
	return l.Name(name)
}

func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier":
		return l.name(n.Text())
	case "attribute":
		x := l.attribute(n)
		if l.Exprs[x].Kind != ir.Meta {
			l.Site(ir.ReferenceSite, x, lower.Span(n.Field("attribute")))
		}
		return x
	case "call":
		return l.call(n)
	case "string":
		return l.stringLiteral(n)
	case "concatenated_string":
		joined := l.String("")
		for part := range n.Children() {
			joined = l.Operator(joined, l.stringLiteral(part))
		}
		return joined
	case "integer":
		return l.integer(n.Text())
	case "float":
		return l.Literal("float")
	case "true", "false":
		return l.Literal("bool")
	case "none":
		return l.Literal(noneType)
	case "assignment":
		return l.assignment(n)
	case "augmented_assignment":
		l.augmented(n)
	case "named_expression":
		value := l.value(n.Field("value"))
		l.assign(n.Field("name"), ir.Hoist, 0, value)
		return value
	case "subscript":
		return l.subscript(n)
	case "tuple", "expression_list", "pattern_list":
		return l.tuple(n)
	case "list", "set":
		return l.Container(n.Kind(), l.items(n)...)
	case "dictionary":
		return l.Container("dict", l.items(n)...)
	case "list_comprehension":
		return l.comprehension(n, "list")
	case "set_comprehension":
		return l.comprehension(n, "set")
	case "dictionary_comprehension":
		return l.comprehension(n, "dict")
	case "generator_expression":
		return l.comprehension(n, generatorType)
	case "parenthesized_expression", "list_splat", "dictionary_splat", "parenthesized_list_splat":
		return l.expr(n.Child(0))
	case "boolean_operator":
		return l.shortCircuit(n, true).value
	case "not_operator", "comparison_operator":
		return l.condition(n).value
	case "conditional_expression":
		return l.conditional(n)
	case "binary_operator":
		return l.binary(n)
	case "unary_operator":
		if n.Child(0).Kind() == "integer" {
			return l.integer(n.Text())
		}
		return l.expr(n.Child(0))
	case "lambda":
		return l.lambda(n, "", n)
	case "await":
		return l.Await(l.expr(n.Child(0)))
	case "yield":
		l.yield(n)
	case "as_pattern":
		l.withItem(n)
	case "ellipsis", "":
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

func (l *lowerer) attribute(n syntax.Node) ir.ExprID {
	object, name := l.expr(n.Field("object")), n.Field("attribute").Text()
	if name == "__class__" {
		return l.Meta(l.TypeOf(object))
	}
	return l.Member(object, name)
}

// items lowers arguments or the items of a container. They last until the next push.
func (l *lowerer) items(list syntax.Node) []ir.ExprID {
	height := len(l.stack)
	for n := range list.Children() {
		l.push(l.item(n))
	}
	return l.pop(height)
}

func (l *lowerer) item(n syntax.Node) ir.ExprID {
	switch kind := n.Kind(); {
	case kind == "keyword_argument":
		return l.Named(n.Field("name").Text(), l.option(n.Field("value")))
	case kind == "pair":
		return l.Pair(l.value(n.Field("key")), l.value(n.Field("value")))
	case kind == "dictionary_splat":
		mapping := l.expr(n)
		return l.Pair(l.Key(mapping), l.Index(mapping, 0))
	case strings.HasPrefix(n.Text(), "*"): // the grammar may bind the star tighter than a call
		return l.Spread(l.expr(n))
	}
	return l.value(n)
}

// option lowers a named argument. A truth value is kept, as the number that it equals.
func (l *lowerer) option(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "true":
		return l.Integer(1)
	case "false":
		return l.Integer(0)
	}
	return l.value(n)
}

func (l *lowerer) tuple(n syntax.Node) ir.ExprID {
	items := l.items(n)
	for _, item := range items {
		if l.Exprs[item].Kind == ir.Spread {
			return l.Container("tuple", items...)
		}
	}
	return l.Tuple(items...)
}

func (l *lowerer) subscript(n syntax.Node) ir.ExprID {
	container, height := l.expr(n.Field("value")), len(l.stack)
	for key := range n.Fields("subscript") {
		l.push(l.expr(key))
	}
	switch keys := l.pop(height); {
	case len(keys) != 1:
		return l.Index(container, l.Tuple(keys...))
	case n.Has("slice"):
		return l.Call(l.Member(container, "__getitem__"), l.Literal("slice"))
	default:
		return l.Index(container, keys[0])
	}
}

var operatorMethods = map[string]string{
	"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "//": "__floordiv__", "%": "__mod__",
	"**": "__pow__", "@": "__matmul__", "&": "__and__", "|": "__or__", "^": "__xor__", "<<": "__lshift__", ">>": "__rshift__",
}

// binary lowers an operator as the method that gives its result, but makes no site.
func (l *lowerer) binary(n syntax.Node) ir.ExprID {
	left, operator := n.Field("left"), n.Field("operator").Kind()
	x, y := l.expr(left), l.expr(n.Field("right"))
	isString := l.Exprs[x].Kind == ir.String
	switch {
	case operator == "+" && (isString || l.Exprs[y].Kind == ir.String):
		return l.Operator(x, y)
	case isString && operator != "/":
		return l.SomeString()
	case operator == "+" && left.Kind() == "list":
		return l.Container("list", l.Spread(x), l.Spread(y))
	case operator == "|" && l.looksLikeType(n):
		return l.Union(x, y)
	}
	return l.Call(l.Member(x, operatorMethods[operator]), y)
}

func (l *lowerer) comprehension(n syntax.Node, builtin string) ir.ExprID {
	receiver, depth := l.receiver, 0
	for clause := range n.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			l.Branch(lower.Span(clause), l.textBetween(clause.Field("left"), clause))
			items := l.expr(clause.Field("right"))
			// In `f(x for x in xs, y)` the grammar gives the clause more than one.
			for extra := range clause.Fields("right") {
				if extra != clause.Field("right") {
					l.expr(extra)
				}
			}
			depth++
			l.Enter(ir.LoopScope)
			l.assign(clause.Field("left"), ir.Declare, 0, l.Elem(items))
		case "if_clause":
			l.Assume(l.decision(clause.Child(0)).ifTrue...)
		}
	}
	item := l.item(n.Field("body"))
	for range depth {
		l.Leave()
	}
	l.receiver = receiver
	return l.Container(builtin, item)
}

func (l *lowerer) yield(n syntax.Node) {
	l.yields = true
	if n.Has("from") {
		l.Yield(l.Elem(l.expr(n.Child(0))))
	} else {
		l.Yield(l.value(n.Child(0)))
	}
}

// withItem lowers `manager as target`.
func (l *lowerer) withItem(n syntax.Node) {
	manager := l.expr(n.Child(0))
	var value ir.ExprID
	if l.asyncWith {
		value = l.Await(l.Call(l.Member(manager, "__aenter__")))
	} else {
		value = l.Call(l.Member(manager, "__enter__"))
	}
	l.assign(n.Field("alias").Child(0), ir.Hoist, 0, value)
}
