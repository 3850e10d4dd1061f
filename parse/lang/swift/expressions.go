package swift

import (
	"bytes"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Value implements lower.Host.
func (l *lowerer) Value(n syntax.Node) ir.ExprID {
	if n.Kind() == "statements" {
		return l.valued(n)
	}
	return l.expecting(n, l.Node)
}

// expecting lowers an expression in a place that may expect a type of it. A chain that starts
// with `.member` belongs to that type, which the linker finds for a New that leaves it out.
func (l *lowerer) expecting(n syntax.Node, lowered func(syntax.Node) ir.ExprID) ir.ExprID {
	around := l.implied
	l.implied = 0
	x := lowered(n)
	if l.implied != 0 {
		x = l.Union(l.implied, x)
	}
	l.implied = around
	return x
}

// Node implements lower.Host.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	if isOperation(headOf(n)) {
		return l.operation(n)
	}
	return l.primary(n)
}

// head lowers what a member, a call or a subscript applies to.
func (l *lowerer) head(n syntax.Node) ir.ExprID { return l.primary(ownHead(n)) }

// primary lowers an operand or a statement, with the sites in it. Any operators at its start are lowered already.
func (l *lowerer) primary(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "key_path_expression":
		if root := n.Child(0); root.Kind() == "type_identifier" {
			return l.Cast(0, l.Name(identifier(root)))
		}
		return l.Name(keyPathRoot)
	case "simple_identifier", "navigation_expression":
		if n.Text() == "fallthrough" {
			l.FallThrough()
			return 0
		}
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
		return l.head(n)
	case "postfix_expression":
		return l.head(n.Child(0))
	case "open_end_range_expression":
		return l.Literal("Range", l.head(n.Child(0)))
	case "prefix_expression":
		x, _ := l.place(n)
		return x
	case "line_string_literal", "multi_line_string_literal", "raw_string_literal":
		l.Each(lower.Kind(syntax.ErrorKind), n, l.Node) // it may be code, or text that the grammar fails on
		return stringForm.Lower(&l.File, n)
	case "interpolated_expression":
		if n.Has(":") { // it is shown in some way of its own
			l.Namesake(identifier(n.Field("name")))
			return l.Unary(ir.OtherOp, l.Value(n.Field("value")))
		}
		return l.Value(n.Field("value"))
	case "lambda_literal":
		return l.closure(n, ir.Decl{Flags: ir.Anonymous, Span: lower.Span(n)})
	case "user_type", "array_type", "dictionary_type":
		if item := n.Child(0); n.Kind() == "array_type" && item.Kind() == "user_type" && !lower.IsCapitalised(item.Text()) { // the grammar's reading of `[order].map(f)`
			x := l.Name(identifier(item.Child(0)))
			for part := lower.Next(lower.Next(item.Child(0))); part.Exists(); part = lower.Next(lower.Next(part)) {
				x = l.Member(x, identifier(part))
			}
			return l.Container("Array", x)
		}
		return l.Meta(l.typ(n))
	case "tuple_expression", "array_literal", "dictionary_literal":
		return l.collection(n)
	}
	return l.statement(n)
}

func (l *lowerer) collection(n syntax.Node) ir.ExprID {
	mark := l.Height()
	var key ir.ExprID
	for item := range n.All() {
		switch field := item.FieldName(); {
		case field == "name": // a tuple's label
			l.Namesake(identifier(item))
		case field == "key":
			key = l.Value(item)
		case field == "value" && n.Kind() == "dictionary_literal":
			l.Push(l.Pair(key, l.Value(item)))
		case field == "value" || field == "element" || item.Kind() == syntax.ErrorKind:
			l.Push(l.Value(item))
		}
	}
	switch items := l.Pop(mark); {
	case n.Kind() == "array_literal":
		return l.Container("Array", items...)
	case n.Kind() == "dictionary_literal":
		return l.Container("Dictionary", items...)
	default:
		return l.Several(items...)
	}
}

// place lowers what may be called or assigned, with no site of its own, and returns the name that it ends in.
func (l *lowerer) place(n syntax.Node) (ir.ExprID, syntax.Node) {
	switch n = ownHead(n); n.Kind() {
	case "simple_identifier":
		switch {
		case n.Text() == "Self":
			return l.SelfType(), n
		case n.Text() != "" && l.src[n.Start()] == '#':
			return l.Builtin("#" + n.Text()[1:]), n
		}
		return l.Name(wrapped(identifier(n))), n
	case "navigation_expression":
		target, name := ownHead(n.Field("target")), n.Field("suffix").Last()
		switch text := identifier(name); {
		case target.Text() == "Swift":
			return l.Builtin(text), name
		case text == "self" && target.Kind() == "array_literal":
			return l.Meta(l.spelt(target)), name
		case text == "self":
			return l.primary(target), name
		default:
			return l.Member(l.primary(target), wrapped(text)), name
		}
	case "prefix_expression":
		name := n.Field("target")
		if name.Kind() != "simple_identifier" {
			return l.Node(name), name
		}
		l.implied = l.New(0)
		return l.Member(l.Meta(l.TypeOf(l.implied)), identifier(name)), name
	case "postfix_expression":
		return l.place(n.Child(0))
	}
	return l.primary(n), n
}

// wrapped returns the property that `$name` projects. A binding has the members of its value.
func wrapped(name string) string {
	if len(name) > 1 && name[0] == '$' && name[1] > '9' {
		return name[1:]
	}
	return name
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
	function, suffixes := ownHead(n.Child(0)), []syntax.Node{n.Last()}
	list := suffixes[0].Find("value_arguments")
	if list.Has("[") {
		return l.subscript(n)
	}
	// After return or try, the grammar reads `f(a) { … }` as two calls.
	if inner := function.Last().Find("value_arguments"); !list.Exists() && function.Kind() == "call_expression" && inner.Has("(") && !function.Last().Has("lambda_literal") {
		function, suffixes = ownHead(function.Child(0)), []syntax.Node{function.Last(), n.Last()}
	}
	switch kind := function.Kind(); {
	case function.Text() == "defer":
		l.statements(suffixes[0].Child(0).Find("statements"))
		return 0
	case kind == "array_literal" || kind == "dictionary_literal":
		return l.New(l.spelt(function), l.arguments(suffixes...)...)
	case list.Child(0).Field("reference_specifier").Exists() && !list.Child(0).Field("value").Exists(): // f(label:) names a function
		return l.primary(function)
	case function.Text() == "type" && list.Child(0).Field("name").Text() == "of":
		return l.Meta(l.TypeOf(l.Value(list.Child(0).Field("value"))))
	}
	callee, name := l.place(function)
	if e := l.Exprs[callee]; e.Kind == ir.Member && name.Text() == "contains" && function.Field("target").Kind() == "array_literal" && list.Child(0).Kind() == "value_argument" && !list.Child(0).Has(":") {
		args := l.arguments(suffixes...)
		l.Cast(e.X(), l.Apply(l.Builtin("Array"), l.TypeOf(args[0]))) // [.new, .paid].contains(state)
		return l.Site(ir.CallSite, l.Call(callee, args...), l.Between(name, n))
	}
	span, e := l.Between(name, n), l.Exprs[callee]
	switch {
	case e.Kind == ir.Declared:
		return l.Site(ir.ImpliedSite, l.Call(callee, l.arguments(suffixes...)...), span)
	case e.Kind != ir.Member || name.Text() != "init":
		call := l.Site(ir.CallSite, l.Call(callee, l.arguments(suffixes...)...), span)
		if l.isAwaited(n) {
			l.Await(call) // it decides between overloads, but unwraps nothing
		}
		return l.effect(call, name.Text())
	}
	switch l.Exprs[e.X()].Kind {
	case ir.Self:
		return l.Site(ir.CallSite, l.New(l.SelfType(), l.arguments(suffixes...)...), span)
	case ir.Super:
		return l.Site(ir.CallSite, l.New(e.X(), l.arguments(suffixes...)...), span)
	}
	return l.Site(ir.CallSite, l.Call(e.X(), l.arguments(suffixes...)...), span)
}

// effect records what a call of the standard library does besides giving its value, and returns that.
func (l *lowerer) effect(call ir.ExprID, name string) ir.ExprID {
	callee, args := l.Exprs[l.Exprs[call].X()], l.Builder.File.List(l.Exprs[call].Items())
	switch {
	case callee.Kind != ir.Member && (name == "fatalError" || name == "preconditionFailure" || name == "exit" && len(args) == 1 && l.Exprs[args[0]].Kind != ir.Pair):
		l.Eval(call)
		l.Halt()
	case callee.Kind == ir.Builtin && strings.HasSuffix(name, "require") && len(args) > 0: // the macro unwraps its argument
		l.Eval(call)
		return args[0]
	case callee.Kind == ir.Member && name == "append" && len(args) == 1 && l.Exprs[callee.X()].Kind == ir.Name && l.texts[l.Spelling(ir.Str(l.Exprs[callee.X()].A))]:
		l.Eval(call)
		l.Assign(callee.X(), ir.Add, l.Binary(ir.Add, callee.X(), args[0]))
	default:
		return call
	}
	return 0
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
	container := l.head(n.Child(0))
	args := l.arguments(n.Last())
	call := l.Site(ir.ImpliedSite, l.Call(l.Member(container, "subscript"), args...), lower.Span(n.Last()))
	switch {
	case len(args) == 0 || l.Exprs[args[0]].Kind == ir.Pair:
		return call
	case l.Exprs[args[0]].Kind == ir.Literal && ir.Str(l.Exprs[args[0]].A) == l.Str("Range"):
		return l.Binary(ir.OtherOp, container, 0)
	}
	if strings.HasPrefix(n.Last().Text(), "[.") { // counts[.paid]
		l.Cast(args[0], l.TypeOf(l.Key(container)))
	}
	return l.Index(container, args[0])
}

// arguments lowers those in parentheses, then the trailing closures, the first of which
// has no label. The result is valid until the next Push.
func (l *lowerer) arguments(suffixes ...syntax.Node) []ir.ExprID {
	mark := l.Height()
	for _, suffix := range suffixes {
		var label ir.ExprID
		var written string
		for part := range suffix.Children() {
			switch part.Kind() {
			case "value_arguments":
				l.pushArguments(part)
			case "simple_identifier":
				label, written = l.String(identifier(part)), identifier(part)
			default:
				l.Push(l.Place(l.Pair(label, l.Node(part)), written))
			}
		}
	}
	return l.Pop(mark)
}

func (l *lowerer) pushArguments(list syntax.Node) {
	for argument := range list.Children() {
		switch label := argument.Field("name"); {
		case argument.Kind() != "value_argument":
			l.Node(argument)
		case label.Exists():
			l.Push(l.Named(identifier(label), l.Value(argument.Field("value"))))
		default:
			l.Push(l.Value(argument.Field("value")))
		}
	}
}
