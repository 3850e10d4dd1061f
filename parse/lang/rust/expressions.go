package rust

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Value implements lower.Host.
func (l *lowerer) Value(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier", "scoped_identifier", "generic_function":
		if name := lastSegment(n); !lower.IsCapitalised(name.Text()) {
			x := l.Node(n)
			if e := l.Exprs[x]; e.Kind == ir.Apply {
				l.Site(ir.ReferenceSite, e.X(), l.span(name))
				return x
			}
			return l.Site(ir.ReferenceSite, x, l.span(name))
		}
	}
	return l.Node(n)
}

// pinMethods are those of a pinned receiver that hide any of the value that it holds.
var pinMethods = []string{"as_mut", "as_ref", "get_mut", "get_ref", "get_unchecked_mut", "map_unchecked_mut", "set"}

// values lowers the children of n. The result is valid until the next Push.
func (l *lowerer) values(n syntax.Node) []ir.ExprID {
	mark := l.Height()
	for child := range n.Children() {
		if child.FieldName() == "length" {
			l.Eval(l.Node(child))
		} else if child.Kind() != "attribute_item" {
			l.Push(l.Value(child))
		}
	}
	return l.Pop(mark)
}

// expr lowers an expression or a statement, with the sites in it.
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
		object, name := l.Node(n.Field("value")), identifier(n.Field("field"))
		if l.pinned && n.Field("value").Kind() == "self" && n.FieldName() == "function" && slices.Contains(pinMethods, name) {
			object = l.Cast(object, l.Apply(l.below(l.head("std", n), []string{"pin", "Pin"}), l.SelfType()))
		}
		return l.Member(object, name)
	case "generic_function":
		return l.genericFunction(n)
	case "call_expression":
		if isDefault(n) {
			expected := l.New(0)
			return l.Union(expected, l.defaultOf(l.TypeOf(expected), n))
		}
		return l.call(n)
	case "struct_expression":
		return l.structLiteral(n)
	case "macro_invocation":
		return l.macro(n)
	case "closure_expression":
		return l.closure(n, syntax.Node{})
	case "unary_expression":
		return l.unary(n)
	case "reference_expression":
		x := l.Value(n.Last())
		if kind := l.Exprs[x].Kind; n.Has("mutable_specifier") && (kind == ir.Name || kind == ir.Member || kind == ir.Index) {
			return l.Unary(ir.AddressOf, x)
		}
		return l.borrowed(x, n) // a borrow through which no variable can change is the value itself
	case "try_expression":
		return l.tried(l.Node(n.Child(0)))
	case "await_expression":
		return l.Await(l.Node(n.Child(0)))
	case "type_cast_expression":
		return l.Cast(l.Value(n.Field("value")), l.typ(n.Field("type")))
	case "index_expression":
		container, key := l.Node(n.Child(0)), l.Node(n.Last())
		if n.Last().Kind() == "range_expression" {
			l.Eval(key)
			return l.Binary(ir.OtherOp, container, 0)
		}
		return l.Index(container, key)
	case "tuple_expression", "unit_expression":
		return l.Tuple(l.values(n)...)
	case "array_expression":
		return l.Literal(sliceType, l.values(n)...)
	case "range_expression":
		return l.Literal(rangeType(n), l.values(n)...)
	case "binary_expression":
		x := l.Lower(n)
		if e := l.Exprs[x]; e.Op < ir.ShiftLeft && l.Exprs[e.X()].Kind == ir.Scalar { // 2 * unit
			return l.Cast(x, l.TypeOf(e.Y()))
		}
		return x
	case "assignment_expression":
		if l.offset != 0 && n.Parent().Kind() == "array_expression" { // a macro's named argument
			l.Namesake(n.Field("left").Text())
			return l.Named(n.Field("left").Text(), l.Value(n.Field("right")))
		}
		l.Receive(n.Field("left"), l.Value(n.Field("right")))
	case "compound_assignment_expr":
		l.Lower(n)
	case "expression_statement":
		return l.expressionStatement(n)
	case "let_declaration":
		l.let(n)
	case "let_condition":
		return l.pattern(n.Field("pattern"), l.Node(n.Field("value")))
	case "let_chain":
		return l.letChain(n)
	case "async_block":
		return l.Literal(futureType, l.coroutine(n))
	case "gen_block":
		return l.coroutine(n)
	case "yield_expression":
		l.Yield(l.Value(n.Child(0)))
	default:
		return l.literal(n)
	}
	return 0
}

func (l *lowerer) unary(n syntax.Node) ir.ExprID {
	if l.pointee != 0 && strings.TrimLeft(n.Text(), "*") == "self" {
		return l.Cast(l.Unary(ir.Dereference, l.Self()), l.pointee)
	}
	x := lower.Unary{Operand: lower.Last}.Lower(&l.File, n)
	if e := l.Exprs[x]; e.Op == ir.Not && n.FieldName() != "condition" { // it flips the bits of a number too
		return l.Cast(x, l.TypeOf(e.X()))
	}
	return x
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
	function, arguments := l.Node(n.Field("function")), n.Field("type_arguments")
	if only := arguments.Child(0); only == arguments.Last() && only.Kind() == "generic_type" {
		return l.Apply(function, l.collectedBy(only, function))
	}
	return l.applied(function, arguments)
}

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	function := n.Field("function")
	callee := l.Node(function)
	if function.Kind() == "parenthesized_expression" { // `(x.f)()` calls a field, never a method
		callee = l.Union(callee, callee)
	}
	arguments := l.values(n.Field("arguments"))
	call := l.Call(callee, arguments...)
	switch function.Text() {
	case "Err":
		if len(arguments) == 1 && isReturned(n) {
			l.Raise(arguments[0], l.span(n))
		}
		return call
	case "Some", "Ok": // like Err, no more a call than a tuple is
		return call
	}
	l.Site(ir.CallSite, call, l.between(lastSegment(function), n))
	method := function.Field("field").Text()
	switch path := strings.TrimPrefix(function.Text(), "std::"); {
	case path == "process::exit", path == "process::abort":
		l.Eval(call)
		l.Halt()
	case len(arguments) == 1 && (method == "push_str" || method == "push" && n.Field("arguments").Has("char_literal")): // a string's `+=`
		l.Eval(call)
		if text := l.Exprs[callee].X(); l.Exprs[text].Kind == ir.Name {
			l.Assign(text, ir.Add, l.Binary(ir.Add, text, arguments[0]))
		}
	default:
		return call
	}
	return 0
}

func (l *lowerer) structLiteral(n syntax.Node) ir.ExprID {
	typ, mark := l.typ(n.Field("name")), l.Height()
	for field := range n.Field("body").Children() {
		switch field.Kind() {
		case "field_initializer":
			l.Push(l.Named(identifier(field.Field("field")), l.Value(field.Field("value"))))
		case "shorthand_field_initializer":
			l.Push(l.Named(identifier(field.Last()), l.Value(field.Last())))
		case "base_field_initializer":
			if base := field.Child(0); isDefault(base) {
				l.Eval(l.defaultOf(typ, base))
			} else {
				l.Eval(l.Node(base))
			}
		}
	}
	return l.Site(ir.CallSite, l.New(typ, l.Pop(mark)...), l.between(lastSegment(n.Field("name")), n))
}

// closure lowers a closure. It has a node if let is the statement that names it.
func (l *lowerer) closure(n, let syntax.Node) ir.ExprID {
	decl := ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: l.span(n)}
	if let.Exists() {
		decl.Flags, decl.Span = ir.Unbound, l.span(let)
	}
	d := l.OpenNamed(identifier(let.Field("pattern")), decl)
	l.parameters(n.Field("parameters"))
	l.SetType(l.typ(n.Field("return_type")), "")
	l.ReturnLast(l.Body(n.Field("body")))
	l.Close(n)
	return l.Declared(d)
}

// coroutine lowers an `async` or a `gen` block. It is like a closure that is called at once, since `return` ends it alone.
func (l *lowerer) coroutine(n syntax.Node) ir.ExprID {
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: l.span(n)})
	l.ReturnLast(l.Body(n.Last()))
	l.Leave()
	return l.Call(l.Declared(d))
}
