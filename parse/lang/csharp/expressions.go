package csharp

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
		return 0
	case "identifier", "generic_name", "member_access_expression", "conditional_access_expression":
		return l.read(n)
	case "predefined_type", "alias_qualified_name", "qualified_name":
		return l.typ(n)
	case "this":
		return l.Self()
	case "base":
		return l.Super()
	case "invocation_expression":
		return l.invocation(n)
	case "object_creation_expression", "implicit_object_creation_expression":
		return l.creation(n)
	case "anonymous_object_creation_expression":
		return l.anonymousObject(n)
	case "array_creation_expression", "stackalloc_expression":
		l.statements(n.Field("type").Field("rank"))
		return l.Cast(l.expr(n.Find("initializer_expression")), l.typ(n.Field("type")))
	case "implicit_array_creation_expression":
		return l.expr(n.Last())
	case "initializer_expression", "element_binding_expression", "collection_expression":
		return l.Literal(arrayType, l.arguments(n)...)
	case "range_expression":
		operands := l.arguments(n)
		if n.Parent().Parent().Kind() == "element_binding_expression" && len(operands) == 1 {
			return l.Spread(operands[0])
		}
		return 0
	case "tuple_expression":
		return l.Tuple(l.arguments(n)...)
	case "element_access_expression":
		return l.index(l.expr(n.Field("expression")), n.Field("subscript"))
	case "parenthesized_expression", "postfix_unary_expression", "checked_expression", "ref_expression":
		return l.expr(operand(n))
	case "prefix_unary_expression":
		if x := l.expr(n.Last()); !n.Has("!") {
			return x
		}
		return l.Literal("bool")
	case "await_expression":
		return l.Await(l.expr(n.Last()))
	case "cast_expression":
		return l.Cast(l.expr(n.Field("value")), l.typ(n.Field("type")))
	case "as_expression":
		return l.Cast(l.expr(n.Field("left")), l.typ(n.Field("right")))
	case "default_expression":
		return l.Cast(0, l.typ(n.Field("type")))
	case "typeof_expression":
		return l.Literal("Type")
	case "is_expression":
		l.expr(n.Field("left"))
		return l.Literal("bool")
	case "is_pattern_expression":
		l.pattern(n.Field("pattern"), l.expr(n.Field("expression")))
		return l.Literal("bool")
	case "assignment_expression":
		return l.assign(n.Field("left"), l.expr(n.Field("right")))
	case "binary_expression":
		return l.binary(n)
	case "conditional_expression":
		l.condition(n)
		return l.Union(l.expr(n.Field("consequence")), l.expr(n.Field("alternative")))
	case "switch_expression":
		return l.switchValue(n)
	case "with_expression":
		return l.with(n)
	case "query_expression":
		return l.query(n)
	case "lambda_expression", "anonymous_method_expression":
		return l.lambda(n)
	case "throw_expression":
		l.throw(n)
		return 0
	case "declaration_expression":
		return l.outVariable(n)
	case "interpolated_string_expression":
		return l.interpolation(n)
	}
	if x := l.literal(n); x != 0 {
		return x
	}
	l.statements(n) // a statement that only holds others, or an ERROR
	return 0
}

// operand returns the one operand of n. The grammar takes `this` for a keyword.
func operand(n syntax.Node) syntax.Node {
	if last := n.Last(); last.Exists() && !n.Has("this") {
		return last
	}
	return n.Find("this")
}

func (l *lowerer) literal(n syntax.Node) ir.ExprID {
	text := n.Text()
	switch n.Kind() {
	case "string_literal":
		if unquoted, err := strconv.Unquote(text); err == nil {
			return l.String(unquoted)
		}
		return l.SomeString()
	case "verbatim_string_literal":
		return l.String(strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(text, `@"`), `"`), `""`, `"`))
	case "raw_string_literal":
		return l.String(strings.TrimSpace(n.Find("raw_string_content").Text()))
	case "integer_literal":
		switch long, unsigned := strings.ContainsAny(text, "lL"), strings.ContainsAny(text, "uU"); {
		case long && unsigned:
			return l.Literal("ulong")
		case long:
			return l.Literal("long")
		case unsigned:
			return l.Literal("uint")
		}
		return l.Literal("int")
	case "real_literal":
		switch {
		case strings.ContainsAny(text, "fF"):
			return l.Literal("float")
		case strings.ContainsAny(text, "mM"):
			return l.Literal("decimal")
		}
		return l.Literal("double")
	case "character_literal":
		return l.Literal("char")
	case "boolean_literal":
		return l.Literal("bool")
	case "null_literal":
		return l.Literal("null")
	}
	return 0
}

// interpolation lowers `$"…"` as the concatenation of its parts.
func (l *lowerer) interpolation(n syntax.Node) ir.ExprID {
	text := l.String("")
	for part := range n.Children() {
		switch part.Kind() {
		case "string_content":
			text = l.Operator(text, l.String(part.Text()))
		case "interpolation":
			text = l.Operator(text, l.expr(part.Find("interpolation_brace").Next()))
		}
	}
	return text
}

// named lowers a name or a member, without a site.
func (l *lowerer) named(n syntax.Node) ir.ExprID {
	last := name(simpleName(n))
	switch n.Kind() {
	case "identifier", "generic_name":
		if last == "" {
			return 0
		}
		return l.applied(l.Name(last), n)
	case "member_access_expression":
		return l.applied(l.Member(l.expr(n.Field("expression")), last), n.Field("name"))
	case "conditional_access_expression":
		object, binding := l.expr(n.Field("condition")), n.Last()
		if binding.Kind() == "element_binding_expression" {
			return l.index(object, binding)
		}
		return l.applied(l.Member(object, last), binding.Field("name"))
	}
	return l.expr(n)
}

// read lowers a name or a member that may be a property or a method group.
func (l *lowerer) read(n syntax.Node) ir.ExprID {
	x, last := l.named(n), simpleName(n)
	if text := name(last); x == 0 || last.Kind() != "identifier" || last == n && l.variables[text] && (text[0] < 'A' || text[0] > 'Z') {
		return x
	}
	return l.Site(ir.ReferenceSite, x, lower.Span(last))
}

// index lowers `x[…]`, which may run an indexer. A range gives a container of the same type.
func (l *lowerer) index(container ir.ExprID, subscript syntax.Node) ir.ExprID {
	keys := l.arguments(subscript)
	if len(keys) == 0 || subscript.Child(0).Has("range_expression") {
		return container
	}
	l.Site(ir.ReferenceSite, l.Member(container, indexer), lower.Span(subscript))
	return l.Index(container, keys[0])
}

// arguments lowers the arguments, or the items, that n lists.
func (l *lowerer) arguments(n syntax.Node) []ir.ExprID {
	var all []ir.ExprID
	for argument := range n.Children() {
		switch label := argument.Field("name"); {
		case argument.Kind() != "argument":
			all = append(all, l.expr(argument))
		case label.Exists():
			all = append(all, l.Named(name(label), l.expr(operand(argument))))
		default:
			all = append(all, l.expr(operand(argument)))
		}
	}
	return all
}

// outVariable declares the variable of `out T x`. With `var` it has its parameter's type.
func (l *lowerer) outVariable(n syntax.Node) ir.ExprID {
	typ := l.typ(n.Field("type"))
	value := l.Cast(0, typ)
	if typ == 0 {
		value = l.New(0)
		typ = l.TypeOf(value)
	}
	l.declare(name(n.Field("name")), typ, 0)
	return value
}

func (l *lowerer) invocation(n syntax.Node) ir.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	var callee ir.ExprID
	switch text := function.Text(); text {
	case "nameof":
		return l.String(name(simpleName(arguments.Child(0).Last())))
	case "GetType", "MemberwiseClone": // every class has them
		callee = l.Member(l.Self(), text)
	default:
		callee = l.named(function)
	}
	return l.Site(ir.CallSite, l.Call(callee, l.arguments(arguments)...), l.Between(simpleName(function), n))
}

// creation lowers `new T(…) {…}`. Without a T, its place says which type is meant.
func (l *lowerer) creation(n syntax.Node) ir.ExprID {
	typ, arguments := n.Field("type"), n.Find("argument_list")
	first := n.Find("new")
	if typ.Exists() {
		first = simpleName(typ)
	}
	made := l.Site(ir.CallSite, l.New(l.typ(typ), l.arguments(arguments)...), l.Between(first, arguments))
	l.initialize(made, n.Find("initializer_expression"))
	return made
}

// initialize lowers an object initialiser as stores, and a collection's as calls of Add.
func (l *lowerer) initialize(object ir.ExprID, initializer syntax.Node) {
	for item := range initializer.Children() {
		left, right := item.Field("left"), item.Field("right")
		switch {
		case item.Kind() == "initializer_expression":
			l.Site(ir.ImpliedSite, l.Call(l.Member(object, "Add"), l.arguments(item)...), lower.Span(item))
		case item.Kind() != "assignment_expression":
			l.Site(ir.ImpliedSite, l.Call(l.Member(object, "Add"), l.expr(item)), lower.Span(item))
		case left.Kind() != "identifier":
			l.Store(l.index(object, left), 0, l.expr(right))
		default:
			l.set(object, left, right)
		}
	}
}

func (l *lowerer) set(object ir.ExprID, field, value syntax.Node) {
	target := l.Site(ir.ReferenceSite, l.Member(object, name(field)), lower.Span(field))
	if value.Kind() == "initializer_expression" {
		l.initialize(target, value)
	} else {
		l.Store(target, 0, l.expr(value))
	}
}

func (l *lowerer) with(n syntax.Node) ir.ExprID {
	object := l.expr(n.Find("with").Previous())
	for item := range n.Children() {
		if item.Kind() == "with_initializer" {
			l.set(object, item.Child(0), item.Find("=").Next())
		}
	}
	return object
}

func (l *lowerer) anonymousObject(n syntax.Node) ir.ExprID {
	var fields []string
	var values []ir.ExprID
	for item := range n.Children() {
		if item.Next().Kind() == "=" {
			continue
		}
		label := simpleName(item)
		if item.Previous().Kind() == "=" {
			label = item.Previous().Previous()
		}
		fields, values = append(fields, name(label)), append(values, l.expr(item))
	}
	d := l.Open(ir.Decl{Kind: ir.Object, Span: lower.Span(n)})
	for i, field := range fields {
		l.Bind(ir.Declare, field, 0, values[i])
	}
	l.Leave()
	return l.Declared(d)
}

// assign has the value of its target, whose static type it keeps. Adding a handler
// to a delegate stores it there too.
func (l *lowerer) assign(left syntax.Node, value ir.ExprID) ir.ExprID {
	if kind := left.Kind(); kind == "tuple_expression" || kind == "declaration_expression" {
		l.deconstruct(left, value)
		return value
	}
	if left.Next().Kind() == "??=" {
		l.Branch(lower.Span(left.Parent()), left.Parent().Text())
	}
	target := l.expr(left)
	if left.Kind() == "identifier" {
		l.Bind(ir.Assign, name(left), 0, value)
	} else {
		l.Store(target, 0, value)
	}
	return target
}

func (l *lowerer) binary(n syntax.Node) ir.ExprID {
	operator := n.Field("operator").Kind()
	if operator == "&&" || operator == "||" || operator == "??" {
		l.Branch(lower.Span(n), n.Text())
	}
	left, right := l.expr(n.Field("left")), l.expr(n.Field("right"))
	switch operator {
	case "&&", "||", "==", "!=", "<", ">", "<=", ">=":
		return l.Literal("bool")
	case "??":
		return l.Union(left, right)
	case "<<", ">>", ">>>":
		return left
	}
	return l.Operator(left, right)
}

func (l *lowerer) lambda(n syntax.Node) ir.ExprID {
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | modifiers(n)&ir.Async, Span: lower.Span(n)})
	if parameters := n.Field("parameters"); parameters.Kind() == "implicit_parameter" {
		l.variables[name(parameters)] = true
		l.Param(ir.Param{Name: l.Str(name(parameters))})
	} else {
		l.parameters(parameters)
	}
	if body := n.Field("body"); body.Exists() {
		l.code(body)
	} else {
		l.code(n.Find("block"))
	}
	l.Close(n)
	return l.Declared(d)
}
