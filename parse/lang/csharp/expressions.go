package csharp

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// expr lowers an expression, with the sites in it.
func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	if n == l.runOn.constant {
		return l.runOn.test
	}
	switch n.Kind() {
	case "identifier", "generic_name", "member_access_expression", "conditional_access_expression":
		return l.read(n)
	case "predefined_type", "alias_qualified_name", "qualified_name":
		return l.typ(n)
	case "this":
		return l.Self()
	case "base":
		return l.Super()
	case "integer_literal", "real_literal":
		return l.Scalar(numberType(n), n.Text())
	case "invocation_expression":
		return l.invocation(n)
	case "object_creation_expression", "implicit_object_creation_expression":
		return l.creation(n)
	case "anonymous_object_creation_expression":
		return l.anonymousObject(n)
	case "array_creation_expression", "stackalloc_expression":
		for typ := n.Field("type"); typ.Kind() == "array_type"; typ = typ.Field("type") {
			l.Statements(typ.Field("rank"))
		}
		return l.Cast(l.Node(n.Find("initializer_expression")), l.typeField(n))
	case "implicit_array_creation_expression", "implicit_stackalloc_expression":
		return l.Node(n.Last())
	case "initializer_expression", "element_binding_expression", "collection_expression":
		return l.Literal(arrayType, l.arguments(n)...)
	case "range_expression":
		from, to := l.Node(n.Find("..").Previous()), l.Node(after(n, ".."))
		if n.Parent().Parent().Kind() == "element_binding_expression" && from == 0 {
			return l.Spread(to)
		}
		return l.Cast(l.Binary(ir.OtherOp, from, to), l.Builtin("Range"))
	case "tuple_expression":
		return l.Tuple(l.arguments(n)...)
	case "element_access_expression":
		return l.index(l.Node(n.Field("expression")), n.Field("subscript"))
	case "prefix_unary_expression", "postfix_unary_expression":
		return l.unary(n)
	case "await_expression":
		return l.Await(l.Node(operand(n)))
	case "cast_expression":
		return l.Cast(l.Node(n.Field("value")), l.typeField(n))
	case "as_expression":
		return l.Cast(l.Node(n.Field("left")), l.typ(n.Field("right")))
	case "default_expression":
		return l.Cast(l.Scalar("", "default"), l.typeField(n))
	case "typeof_expression":
		return l.Cast(l.Meta(l.typeField(n)), l.Builtin("Type"))
	case "sizeof_expression":
		return l.Cast(l.Unary(ir.OtherOp, l.typeField(n)), l.Builtin("int"))
	case "is_expression":
		return l.Binary(ir.IsA, l.Node(n.Field("left")), l.typ(n.Field("right")))
	case "is_pattern_expression":
		return l.isPattern(n)
	case "assignment_expression":
		if target := n.Field("left"); isDeconstruction(target) {
			value := l.Node(n.Field("right"))
			l.Receive(target, value)
			return value
		}
	case "switch_expression":
		l.Block() // in a field's initialiser too, its variables are no members
		defer l.Leave()
	case "with_expression":
		return l.with(n)
	case "query_expression":
		return l.query(n)
	case "lambda_expression", "anonymous_method_expression":
		return l.lambda(n)
	case "declaration_expression":
		return l.outVariable(n)
	}
	return l.Lower(n)
}

// isOperand reports whether n is more than a token. The grammar takes `this` for a keyword.
func isOperand(n syntax.Node) bool { return n.IsChild() || n.Kind() == "this" }

// operand returns the last operand of n.
func operand(n syntax.Node) syntax.Node { return lower.Among(isOperand).LastOf(n) }

// after returns the first operand of n that follows a token.
func after(n syntax.Node, token string) syntax.Node {
	for n = n.Find(token).Next(); n.Exists() && !isOperand(n); {
		n = n.Next()
	}
	return n
}

func (l *lowerer) unary(n syntax.Node) ir.ExprID {
	switch x := operand(n); {
	case n.Has("++") || n.Has("--"):
		return lower.Step{Operand: inner}.Lower(&l.File, n)
	case n.Kind() == "postfix_unary_expression": // `x!` only quietens the compiler
		return l.Node(x)
	case n.Has("^"): // a position from the end
		return l.Unary(ir.OtherOp, l.Node(x))
	}
	return lower.Unary{Operand: inner}.Lower(&l.File, n)
}

// mention lowers a name that is not read, and so runs no getter.
func (l *lowerer) mention(n syntax.Node) {
	sites := len(l.Sites)
	l.Node(n)
	l.Sites = l.Sites[:sites]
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
		return l.applied(l.Member(l.Node(n.Field("expression")), last), n.Field("name"))
	case "conditional_access_expression":
		object, binding := l.accessed(n.Field("condition")), n.Last()
		if binding.Kind() == "element_binding_expression" {
			return l.index(object, binding)
		}
		return l.applied(l.Member(object, last), binding.Field("name"))
	}
	return l.Node(n)
}

// read lowers a name or a member that may be a property or a method group.
func (l *lowerer) read(n syntax.Node) ir.ExprID {
	x, last := l.named(n), simpleName(n)
	if text := name(last); x == 0 || last.Kind() != "identifier" ||
		last == n && (n.Parent().Kind() == syntax.ErrorKind || l.variables[text] && (text[0] < 'A' || text[0] > 'Z')) {
		return x
	}
	return l.Site(ir.ReferenceSite, x, lower.Span(last))
}

// index lowers `x[…]`, which may run an indexer. A range gives a container of the same type.
func (l *lowerer) index(container ir.ExprID, subscript syntax.Node) ir.ExprID {
	keys := l.arguments(subscript)
	if len(keys) == 0 {
		return container
	} else if subscript.Child(0).Has("range_expression") {
		return l.Cast(l.Indexed(container, keys...), l.TypeOf(container))
	}
	l.Site(ir.ReferenceSite, l.Member(container, indexer), lower.Span(subscript))
	return l.Indexed(container, keys...)
}

// arguments lowers the arguments, or the items, that n lists. The result is valid until the next Push.
func (l *lowerer) arguments(n syntax.Node) []ir.ExprID {
	return l.Each(lower.Among(isOperand), n, l.argument)
}

func (l *lowerer) argument(n syntax.Node) ir.ExprID {
	if n.Kind() != "argument" {
		return l.Node(n)
	}
	x := l.Node(operand(n))
	if kind := l.Exprs[x].Kind; (kind == ir.Name || kind == ir.Member) && (n.Has("out") || n.Has("ref")) {
		l.Assign(x, ir.NoOp, 0) // the callee does
	}
	if operand(n).Kind() != "declaration_expression" && (n.Has("out") || n.Has("ref") || n.Has("in") || operand(n).Kind() == "ref_expression") {
		x = l.Unary(ir.AddressOf, x)
	}
	if label := n.Field("name"); label.Exists() {
		return l.Named(name(label), x)
	}
	return x
}

// outVariable declares the variable of `out T x`. With `var` it has its parameter's type.
func (l *lowerer) outVariable(n syntax.Node) ir.ExprID {
	typ := l.typeField(n)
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
		l.mention(arguments.Child(0).Last())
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
			l.Site(ir.ImpliedSite, l.Call(l.Member(object, "Add"), l.Node(item)), lower.Span(item))
		case left.Kind() != "identifier":
			l.Store(l.index(object, left), 0, l.Node(right))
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
		l.Store(target, 0, l.Node(value))
	}
}

func (l *lowerer) with(n syntax.Node) ir.ExprID {
	object := l.Node(n.Find("with").Previous())
	for item := range n.Children() {
		if item.Kind() == "with_initializer" {
			l.set(object, item.Child(0), after(item, "="))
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
		fields, values = append(fields, name(label)), append(values, l.Node(item))
	}
	d := l.Open(ir.Decl{Kind: ir.Object, Span: lower.Span(n)})
	for i, field := range fields {
		l.Bind(ir.Declare, field, 0, values[i])
	}
	l.Leave()
	return l.Declared(d)
}

func (l *lowerer) lambda(n syntax.Node) ir.ExprID {
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | l.modifiers(n)&ir.Async, Span: lower.Span(n)})
	if parameters := n.Field("parameters"); parameters.Kind() == "implicit_parameter" {
		l.variables[name(parameters)] = true
		l.Param(ir.Param{Name: l.Str(name(parameters)), Pos: l.PosOf(name(parameters))})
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
