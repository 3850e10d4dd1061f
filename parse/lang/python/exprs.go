package python

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Value implements lower.Host.
func (l *lowerer) Value(n syntax.Node) ir.ExprID {
	if n = l.Unwrapped(n); n.Kind() == "identifier" && n.Text() != l.receiver {
		return l.Site(ir.ReferenceSite, l.Name(n.Text()), lower.Span(n))
	}
	return l.Node(n)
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
	case "string", "concatenated_string":
		return l.stringLiteral(n)
	case "interpolation", "format_expression":
		return l.interpolation(n)
	case "integer", "float":
		return l.number(n.Kind(), n.Text())
	case "assignment":
		return l.assignment(n)
	case "augmented_assignment":
		l.augmented(n)
	case "named_expression":
		value := l.Value(n.Field("value"))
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
	case "list_splat", "dictionary_splat", "parenthesized_list_splat":
		return l.Node(n.Child(0))
	case "comparison_operator":
		return l.comparison(n)
	case "binary_operator":
		if l.looksLikeType(n) {
			return l.Union(l.Node(n.Field("left")), l.Node(n.Field("right")))
		}
		return l.Lower(n)
	case "unary_operator":
		if n.Child(0).Kind() == "integer" && !n.Has("~") {
			return l.number("integer", n.Text())
		}
		return l.Lower(n)
	case "slice":
		return l.Literal("slice", l.Values(n)...)
	case "lambda":
		return l.lambda(n, "", n)
	case "await":
		return l.Await(l.Node(n.Child(0)))
	case "yield":
		l.yield(n)
	case "as_pattern":
		l.withItem(n)
	case "with_item":
		l.withItem(n.Child(0))
	default:
		return l.Lower(n)
	}
	return 0
}

func (l *lowerer) number(kind, text string) ir.ExprID {
	switch number, err := strconv.ParseInt(text, 0, 32); {
	case err == nil:
		return l.Integer(int32(number))
	case strings.ContainsAny(text, "jJ"):
		return l.Scalar("complex", text)
	case kind == "float":
		return l.Scalar("float", text)
	}
	return l.Scalar("int", text)
}

func (l *lowerer) attribute(n syntax.Node) ir.ExprID {
	object, name := l.Node(n.Field("object")), n.Field("attribute").Text()
	if name == "__class__" {
		return l.Meta(l.TypeOf(object))
	}
	return l.Member(object, name)
}

// items lowers arguments or the items of a container. They last until the next Push.
func (l *lowerer) items(list syntax.Node) []ir.ExprID {
	height := l.Height()
	for n := range list.Children() {
		l.Push(l.item(n))
	}
	return l.Pop(height)
}

func (l *lowerer) item(n syntax.Node) ir.ExprID {
	switch kind := n.Kind(); {
	case kind == "keyword_argument":
		return l.Named(n.Field("name").Text(), l.Value(n.Field("value")))
	case kind == "pair":
		key := n.Field("key")
		return l.quoting(l.Pair(l.Value(key), l.Value(n.Field("value"))), key)
	case kind == "dictionary_splat":
		mapping := l.Node(n)
		return l.Pair(l.Key(mapping), l.Index(mapping, 0))
	case strings.HasPrefix(n.Text(), "*"): // the grammar may bind the star tighter than a call
		return l.Spread(l.Node(n))
	}
	return l.Value(n)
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

// row lowers the children that fill a field, as a tuple unless there is just one.
func (l *lowerer) row(n syntax.Node, field string) ir.ExprID {
	height := l.Height()
	for item := range n.Fields(field) {
		if item.IsNamed() {
			l.Push(l.Node(item))
		}
	}
	items := l.Pop(height)
	if len(items) == 1 {
		return items[0]
	}
	return l.Tuple(items...)
}

func (l *lowerer) subscript(n syntax.Node) ir.ExprID {
	container, key := l.Node(n.Field("value")), l.row(n, "subscript")
	if n.Has("slice") && l.Exprs[key].Kind != ir.Tuple {
		return l.Call(l.Member(container, "__getitem__"), key)
	}
	if l.Exprs[key].Kind == ir.String {
		return l.quoting(l.Index(container, key), n.Field("subscript"))
	}
	return l.Index(container, key)
}

// comprehension lowers each clause as a construct around the next, in a scope for its variables.
func (l *lowerer) comprehension(n syntax.Node, builtin string) ir.ExprID {
	receiver, constructs := l.receiver, 0
	for clause := range n.Children() {
		switch clause.Kind() {
		case "for_in_clause":
			items := l.Node(clause.Field("right"))
			// In `f(x for x in xs, y)` the grammar gives the clause more than one.
			for extra := range clause.Fields("right") {
				if extra != clause.Field("right") {
					l.Statement(extra)
				}
			}
			if constructs == 0 { // the first iterable is sought in the scope around
				l.Block()
				defer l.Leave()
			}
			constructs++
			l.Loop()
			l.When(0, clause.Text())
			l.assign(clause.Field("left"), ir.Declare, 0, l.Elem(items))
		case "if_clause":
			constructs++
			l.If(0)
			l.Arm()
			l.Decide(clause, false)
		}
	}
	item := l.item(n.Field("body"))
	for range constructs {
		l.End()
	}
	l.receiver = receiver
	return l.Container(builtin, item)
}

func (l *lowerer) yield(n syntax.Node) {
	l.yields = true
	if n.Has("from") {
		l.Yield(l.Elem(l.Node(n.Child(0))))
	} else {
		l.Yield(l.Value(n.Child(0)))
	}
}

// withItem lowers `manager as target`, or the manager alone.
func (l *lowerer) withItem(n syntax.Node) {
	written, target := n, syntax.Node{}
	if n.Kind() == "as_pattern" {
		written, target = n.Child(0), n.Field("alias").Child(0)
	}
	manager, enter, exit := l.Node(written), "__enter__", "__exit__"
	if l.asyncWith {
		enter, exit = "__aenter__", "__aexit__"
	}
	run := func(method string) ir.ExprID {
		call := l.Site(ir.ImpliedSite, l.Call(l.Member(manager, method)), lower.Span(written))
		l.Sites[len(l.Sites)-1].Cause = ir.ByProtocol
		return call
	}
	value := run(enter)
	if l.asyncWith {
		value = l.Await(value)
	}
	if run(exit); target.Exists() {
		l.assign(target, ir.Hoist, 0, value)
	} else {
		l.Eval(manager)
	}
}
