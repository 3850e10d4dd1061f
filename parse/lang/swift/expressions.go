package swift

import (
	"bytes"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// value lowers an expression in a place that may expect a type of it. A chain that starts
// with `.member` belongs to that type, which the linker finds for a New that leaves it out.
func (l *lowerer) value(n syntax.Node) ir.ExprID {
	around := l.implied
	l.implied = 0
	x := l.expr(n)
	if l.implied != 0 {
		x = l.Union(l.implied, x)
	}
	l.implied = around
	return x
}

// expr lowers an expression or a statement, with the sites in it.
func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "key_path_expression":
		return l.Name(keyPathRoot)
	case "simple_identifier", "navigation_expression":
		if isKeyPath(n) && n.FieldName() != "target" {
			return l.keyPath(n)
		}
		x, name := l.place(n)
		if kind := l.Exprs[x].Kind; kind == ir.Name || kind == ir.Member {
			l.Site(ir.ReferenceSite, x, lower.Span(name))
		}
		return x
	case "self_expression":
		return l.Self()
	case "super_expression":
		return l.Super()
	case "call_expression":
		return l.call(n)
	case "constructor_expression":
		typ := n.Field("constructed_type")
		return l.Site(ir.CallSite, l.New(l.typ(typ), l.arguments(n.Last())...), lower.Span(n))
	case "try_expression", "await_expression":
		return l.expr(n.Last())
	case "postfix_expression", "directly_assignable_expression":
		return l.expr(n.Child(0))
	case "prefix_expression":
		if n.Has(".") {
			x, _ := l.place(n)
			return x
		}
		return l.expr(n.Field("target"))
	case "as_expression":
		return l.Cast(l.value(n.Field("expr")), l.typ(typeIn(n)))
	case "assignment":
		l.assignment(n)
		return 0
	case "lambda_literal":
		return l.closure(n, ir.Decl{Flags: ir.Anonymous, Span: lower.Span(n)})
	case "if_statement", "switch_statement":
		return l.choice(n)
	case "user_type", "array_type", "dictionary_type":
		return l.Meta(l.typ(n))
	case "tuple_expression", "array_literal", "dictionary_literal":
		return l.collection(n)
	}
	if x := l.literal(n); x != 0 || l.statement(n) {
		return x
	}
	return l.operation(n)
}

func (l *lowerer) literal(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "integer_literal", "hex_literal", "oct_literal", "bin_literal":
		return l.Literal("Int")
	case "real_literal":
		return l.Literal("Double")
	case "boolean_literal":
		return l.Literal("Bool")
	case "nil":
		return l.Literal("nil")
	case "line_string_literal", "multi_line_string_literal", "raw_string_literal":
		if n.Child(0).Kind() == "line_str_text" && !n.Child(1).Exists() {
			return l.String(n.Child(0).Text())
		}
		l.statements(n)
		return l.SomeString()
	}
	return 0
}

// operation lowers an operator and its operands, or the children of anything else.
func (l *lowerer) operation(n syntax.Node) ir.ExprID {
	kind := n.Kind()
	if !strings.HasSuffix(kind, "_expression") && kind != "bitwise_operation" {
		l.statements(n)
		return 0
	}
	switch kind {
	case "conjunction_expression", "disjunction_expression", "nil_coalescing_expression":
		l.branch(n, n)
	case "ternary_expression":
		l.branch(n.Child(0), n.Child(0))
	}
	var before, last ir.ExprID
	for operand := range n.Children() {
		if operand.Kind() != "custom_operator" && !isType(operand) {
			before, last = last, l.value(operand)
		}
	}
	// The grammar reads `a + b.f()` as `(a + b).f()`, though the member is the last operand's.
	if parent := n.Parent(); parent.Child(0) == n && (parent.Kind() == "navigation_expression" || parent.Kind() == "call_expression") {
		return last
	}
	switch kind {
	case "conjunction_expression", "disjunction_expression", "comparison_expression", "equality_expression", "check_expression":
		return l.Literal("Bool")
	case "nil_coalescing_expression", "ternary_expression":
		return l.Union(before, last)
	case "additive_expression", "multiplicative_expression":
		if l.Exprs[before].Kind == ir.Literal {
			return last
		}
		return before
	case "range_expression":
		return l.Literal("Range", before)
	}
	return 0
}

func (l *lowerer) collection(n syntax.Node) ir.ExprID {
	mark := len(l.stack)
	var key ir.ExprID
	for item := range n.All() {
		switch field := item.FieldName(); {
		case field == "key":
			key = l.value(item)
		case field == "value" && n.Kind() == "dictionary_literal":
			l.push(l.Pair(key, l.value(item)))
		case field == "value" || field == "element" || item.Kind() == syntax.ErrorKind:
			l.push(l.value(item))
		}
	}
	switch items := l.pop(mark); {
	case n.Kind() == "array_literal":
		return l.Container("Array", items...)
	case n.Kind() == "dictionary_literal":
		return l.Container("Dictionary", items...)
	case len(items) == 1:
		return items[0]
	default:
		return l.Tuple(items...)
	}
}

// place lowers what may be called or assigned, with no site of its own, and returns the name that it ends in.
func (l *lowerer) place(n syntax.Node) (ir.ExprID, syntax.Node) {
	switch n.Kind() {
	case "simple_identifier":
		switch {
		case n.Text() == "Self":
			return l.SelfType(), n
		case n.Text() != "" && l.src[n.Start()] == '#':
			return l.Builtin("#" + n.Text()[1:]), n
		}
		return l.Name(identifier(n)), n
	case "navigation_expression":
		target, name := n.Field("target"), n.Field("suffix").Last()
		switch text := identifier(name); {
		case target.Text() == "Swift":
			return l.Builtin(text), name
		case text == "self" && target.Kind() == "array_literal":
			return l.Meta(l.spelt(target)), name
		case text == "self":
			return l.expr(target), name
		default:
			return l.Member(l.expr(target), text), name
		}
	case "prefix_expression":
		name := n.Field("target")
		if !n.Has(".") {
			return l.place(name)
		}
		if name.Kind() != "simple_identifier" {
			return l.expr(name), name
		}
		l.implied = l.New(0)
		return l.Member(l.Meta(l.TypeOf(l.implied)), identifier(name)), name
	case "try_expression", "await_expression":
		return l.place(n.Last())
	case "postfix_expression", "directly_assignable_expression":
		return l.place(n.Child(0))
	}
	return l.expr(n), lastName(n)
}

// lastName returns the name that an operation ends in, or n.
func lastName(n syntax.Node) syntax.Node {
	if last := n.Last(); last.Kind() == "simple_identifier" && last.End() == n.End() {
		return last
	}
	return n
}

// spelt lowers a type that the grammar took for an expression, as in `[Item]()`.
func (l *lowerer) spelt(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "simple_identifier":
		return l.Name(identifier(n))
	case "navigation_expression":
		return l.Path(l.spelt(n.Field("target")), identifier(n.Field("suffix").Last()))
	case "array_literal":
		return l.Apply(l.Builtin("Array"), l.spelt(n.Child(0)))
	case "dictionary_literal":
		return l.Apply(l.Builtin("Dictionary"), l.spelt(n.Child(0)), l.spelt(n.Child(1)))
	}
	return l.typ(n)
}

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	function, suffixes := n.Child(0), []syntax.Node{n.Last()}
	list := suffixes[0].Find("value_arguments")
	if list.Has("[") {
		return l.subscript(n)
	}
	// After return or try, the grammar reads `f(a) { … }` as two calls.
	if inner := function.Last().Find("value_arguments"); !list.Exists() && function.Kind() == "call_expression" && inner.Has("(") && !function.Last().Has("lambda_literal") {
		function, suffixes = function.Child(0), []syntax.Node{function.Last(), n.Last()}
	}
	switch kind := function.Kind(); {
	case function.Text() == "defer":
		l.block(suffixes[0].Child(0).Find("statements"))
		return 0
	case kind == "array_literal" || kind == "dictionary_literal":
		return l.New(l.spelt(function), l.arguments(suffixes...)...)
	case list.Child(0).Field("reference_specifier").Exists() && !list.Child(0).Field("value").Exists(): // f(label:) names a function
		return l.expr(function)
	case function.Text() == "type" && list.Child(0).Field("name").Text() == "of":
		return l.Meta(l.TypeOf(l.value(list.Child(0).Field("value"))))
	}
	callee, name := l.place(function)
	span, e := l.Between(name, n), l.Exprs[callee]
	switch {
	case e.Kind == ir.Declared:
		return l.Site(ir.ImpliedSite, l.Call(callee, l.arguments(suffixes...)...), span)
	case e.Kind != ir.Member || name.Text() != "init":
		call := l.Site(ir.CallSite, l.Call(callee, l.arguments(suffixes...)...), span)
		if l.isAwaited(n) {
			l.Await(call) // it decides between overloads, but unwraps nothing
		}
		return call
	}
	switch l.Exprs[e.X()].Kind {
	case ir.Self:
		return l.Site(ir.CallSite, l.New(l.SelfType(), l.arguments(suffixes...)...), span)
	case ir.Super:
		return l.Site(ir.CallSite, l.New(e.X(), l.arguments(suffixes...)...), span)
	}
	return l.Site(ir.CallSite, l.Call(e.X(), l.arguments(suffixes...)...), span)
}

// isAwaited reports whether the statement of a call has an await before it, or is an async
// let. The source is searched, as the grammar misplaces the word and a repair may drop it.
func (l *lowerer) isAwaited(call syntax.Node) bool {
	const maxPrefix = 200
	before := l.src[call.Start()-min(call.Start(), maxPrefix) : call.Start()]
	before = before[bytes.LastIndexAny(before, "\n{;")+1:]
	return bytes.Contains(before, []byte("await ")) || bytes.Contains(before, []byte("async let ")) ||
		strings.HasPrefix(strings.TrimLeft(call.Text(), "try?! "), "await ")
}

// subscript lowers `x[…]`, which runs code only where the repository declares it.
func (l *lowerer) subscript(n syntax.Node) ir.ExprID {
	container := l.expr(n.Child(0))
	args := l.arguments(n.Last())
	call := l.Site(ir.ImpliedSite, l.Call(l.Member(container, "subscript"), args...), lower.Span(n.Last()))
	switch key := n.Last().Child(0).Child(0); {
	case strings.HasSuffix(key.Last().Kind(), "range_expression"):
		return container
	case len(args) == 0 || l.Exprs[args[0]].Kind == ir.Pair:
		return call
	}
	return l.Index(container, args[0])
}

// arguments lowers those in parentheses, then the trailing closures, the first of which
// has no label. The result is valid until the next push.
func (l *lowerer) arguments(suffixes ...syntax.Node) []ir.ExprID {
	mark := len(l.stack)
	for _, suffix := range suffixes {
		var label ir.ExprID
		for part := range suffix.Children() {
			switch part.Kind() {
			case "value_arguments":
				l.pushArguments(part)
			case "simple_identifier":
				label = l.String(identifier(part))
			default:
				l.push(l.Pair(label, l.expr(part)))
			}
		}
	}
	return l.pop(mark)
}

func (l *lowerer) pushArguments(list syntax.Node) {
	for argument := range list.Children() {
		switch label := argument.Field("name"); {
		case argument.Kind() != "value_argument":
			l.expr(argument)
		case label.Exists():
			l.push(l.Named(identifier(label), l.value(argument.Field("value"))))
		default:
			l.push(l.value(argument.Field("value")))
		}
	}
}

func (l *lowerer) assignment(n syntax.Node) {
	value := l.value(n.Field("result"))
	target := l.expr(n.Field("target"))
	switch e := l.Exprs[target]; {
	case !n.Has("=") || value == 0:
	case e.Kind == ir.Name && n.Field("target").Text() != "_":
		l.Bind(ir.Assign, l.Spelling(ir.Str(e.A)), 0, value)
	case e.Kind == ir.Self:
		l.Cast(value, l.SelfType())
	default:
		l.Store(target, 0, value)
	}
}
