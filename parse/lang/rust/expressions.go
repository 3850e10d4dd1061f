package rust

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// value lowers an expression that is passed or stored, so that it may refer to a function.
func (l *lowerer) value(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier", "scoped_identifier", "generic_function":
		if name := lastSegment(n); !isCapitalised(name.Text()) {
			x := l.expr(n)
			if e := l.Exprs[x]; e.Kind == ir.Apply {
				l.Site(ir.ReferenceSite, e.X(), l.span(name))
				return x
			}
			return l.Site(ir.ReferenceSite, x, l.span(name))
		}
	case "reference_expression":
		return l.value(n.Field("value"))
	}
	return l.expr(n)
}

// values lowers the children of n. The result is valid until the next push.
func (l *lowerer) values(n syntax.Node) []ir.ExprID {
	mark := len(l.stack)
	for it := range items(n) {
		if value := l.value(it.Node); it.FieldName() != "length" {
			l.push(value)
		}
	}
	return l.pop(mark)
}

// expr lowers an expression, with the sites in it.
func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		if n.Text() == "Self" {
			return l.SelfType()
		}
		return l.Name(identifier(n))
	case "scoped_identifier":
		return l.pathExpr(n)
	case "self":
		return l.Self()
	case "field_expression":
		return l.Member(l.expr(n.Field("value")), identifier(n.Field("field")))
	case "generic_function":
		return l.genericFunction(n)
	case "call_expression":
		return l.call(n)
	case "struct_expression":
		return l.structLiteral(n)
	case "macro_invocation":
		return l.macro(n)
	case "closure_expression":
		return l.closure(n, syntax.Node{})
	case "unary_expression":
		if l.pointee != 0 && strings.TrimLeft(n.Text(), "*") == "self" {
			return l.Cast(0, l.pointee)
		}
		return l.expr(n.Last())
	case "reference_expression", "parenthesized_expression", "unsafe_block", "const_block":
		return l.expr(n.Last())
	case "try_expression", "await_expression":
		return l.Await(l.expr(n.Child(0)))
	case "type_cast_expression":
		return l.Cast(l.value(n.Field("value")), l.typ(n.Field("type")))
	case "index_expression":
		container, key := l.expr(n.Child(0)), l.expr(n.Last())
		if n.Last().Kind() == "range_expression" {
			return container
		}
		return l.Index(container, key)
	case "tuple_expression", "unit_expression":
		return l.Tuple(l.values(n)...)
	case "array_expression":
		return l.Literal(sliceType, l.values(n)...)
	case "range_expression":
		return l.Literal(rangeType(n), l.values(n)...)
	case "binary_expression":
		return l.binary(n)
	case "assignment_expression":
		l.assignment(n)
		return 0
	}
	return l.control(n)
}

// control lowers the expressions that steer execution, then literals and broken code.
func (l *lowerer) control(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "block":
		return l.block(n)
	case "async_block":
		return l.asyncBlock(n)
	case "if_expression":
		return l.ifValue(n)
	case "match_expression":
		return l.matchValue(n)
	case "for_expression", "while_expression", "loop_expression":
		return l.loopValue(n)
	case "return_expression":
		l.Return(l.value(n.Child(0)))
	case "break_expression":
		l.breakWith(n)
	case "token_tree":
	default:
		if x := l.literal(n); x != 0 {
			return x
		}
		l.statements(n)
	}
	return 0
}

func (l *lowerer) literal(n syntax.Node) ir.ExprID {
	switch text := n.Text(); n.Kind() {
	case "string_literal", "raw_string_literal":
		if strings.HasPrefix(text, "b") {
			return l.Literal(sliceType, l.Literal("u8"))
		}
		if n.Has("escape_sequence") {
			return l.SomeString()
		}
		return l.String(n.Child(0).Text())
	case "integer_literal":
		if suffix := strings.IndexAny(text, "iu"); suffix > 0 {
			return l.Literal(text[suffix:])
		}
		return l.Literal("integer")
	case "float_literal":
		if strings.HasSuffix(text, "f32") {
			return l.Literal("f32")
		}
		return l.Literal("f64")
	case "char_literal":
		if strings.HasPrefix(text, "b") {
			return l.Literal("u8")
		}
		return l.Literal("char")
	case "boolean_literal":
		return l.Literal("bool")
	}
	return 0
}

// rangeType returns the prelude's global name for the type of a range expression.
func rangeType(n syntax.Node) string {
	from, to := n.Child(0).Exists() && n.Child(0).Start() == n.Start(), n.Last().End() == n.End()
	switch {
	case n.Has("..="):
		return "__RangeInclusive"
	case from && to:
		return "__Range"
	case from:
		return "__RangeFrom"
	case to:
		return "__RangeTo"
	}
	return "__RangeFull"
}

// isDefault reports whether n is `Default::default()`, which its place gives a type.
func isDefault(n syntax.Node) bool { return n.Text() == "Default::default()" }

// defaultOf lowers such a call, where a value of typ is expected.
func (l *lowerer) defaultOf(typ ir.ExprID, n syntax.Node) ir.ExprID {
	return l.Site(ir.CallSite, l.Call(l.Path(typ, "default")), l.between(lastSegment(n.Field("function")), n))
}

func (l *lowerer) genericFunction(n syntax.Node) ir.ExprID {
	function, arguments := l.expr(n.Field("function")), n.Field("type_arguments")
	if only := arguments.Child(0); only == arguments.Last() && only.Kind() == "generic_type" {
		return l.Apply(function, l.collectedBy(only, function))
	}
	return l.applied(function, arguments)
}

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	function := n.Field("function")
	callee := l.expr(function)
	if function.Kind() == "parenthesized_expression" { // `(x.f)()` calls a field, never a method
		callee = l.Union(callee, callee)
	}
	arguments := l.values(n.Field("arguments"))
	call := l.Call(callee, arguments...)
	switch function.Text() {
	case "Err":
		if len(arguments) == 1 && isReturned(n) {
			l.Site(ir.RaiseSite, arguments[0], l.span(n))
		}
		return call
	case "Some", "Ok": // like Err, no more a call than a tuple is
		return call
	}
	return l.Site(ir.CallSite, call, l.between(lastSegment(function), n))
}

func (l *lowerer) structLiteral(n syntax.Node) ir.ExprID {
	typ, mark := l.typ(n.Field("name")), len(l.stack)
	for field := range n.Field("body").Children() {
		switch field.Kind() {
		case "field_initializer":
			if name, value := identifier(field.Field("field")), field.Field("value"); isDefault(value) {
				l.defaultOf(l.TypeOf(l.Member(l.Cast(0, typ), name)), value)
			} else {
				l.push(l.Named(name, l.value(value)))
			}
		case "shorthand_field_initializer":
			l.push(l.Named(identifier(field.Last()), l.value(field.Last())))
		case "base_field_initializer":
			if base := field.Child(0); isDefault(base) {
				l.defaultOf(typ, base)
			} else {
				l.expr(base)
			}
		}
	}
	return l.Site(ir.CallSite, l.New(typ, l.pop(mark)...), l.between(lastSegment(n.Field("name")), n))
}

func (l *lowerer) binary(n syntax.Node) ir.ExprID {
	operator := n.Field("operator").Kind()
	if operator == "&&" || operator == "||" {
		l.branch(n, n)
	}
	left, right := l.expr(n.Field("left")), l.expr(n.Field("right"))
	switch operator {
	case "&&", "||", "==", "!=", "<", ">", "<=", ">=":
		return l.Literal("bool")
	}
	if l.Exprs[left].Kind == ir.Literal {
		return right
	}
	return left
}

func (l *lowerer) assignment(n syntax.Node) {
	left, value := n.Field("left"), l.value(n.Field("right"))
	switch {
	case l.offset != 0 && n.Parent().Kind() == "array_expression": // a macro's named argument
	case left.Kind() == "identifier":
		l.Bind(ir.Assign, identifier(left), 0, value)
	default:
		l.Store(l.expr(left), 0, value)
	}
}

// closure lowers a closure. It has a node if let is the statement that names it.
func (l *lowerer) closure(n, let syntax.Node) ir.ExprID {
	decl := ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: l.span(n)}
	if let.Exists() {
		decl.Name, decl.Flags, decl.Span = l.Str(identifier(let.Field("pattern"))), ir.Unbound, l.span(let)
	}
	d := l.Open(decl)
	l.parameters(n.Field("parameters"))
	result := l.typ(n.Field("return_type"))
	l.Decl(d).Type = result
	l.Return(l.value(n.Field("body")))
	l.Close(n)
	return l.Declared(d)
}

// asyncBlock is like a closure that is called at once, since `return` ends it alone.
func (l *lowerer) asyncBlock(n syntax.Node) ir.ExprID {
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: l.span(n)})
	l.Return(l.statements(n.Last()))
	l.Leave()
	return l.Literal(futureType, l.Call(l.Declared(d)))
}
