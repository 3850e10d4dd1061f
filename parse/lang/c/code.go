package c

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) statements(n syntax.Node) {
	for child := range n.Children() {
		l.statement(child)
	}
}

func (l *lowerer) statement(n syntax.Node) {
	switch n.Kind() {
	case "declaration":
		l.declaration(n)
	case "type_definition":
		l.typedef(n)
	case "struct_specifier", "union_specifier", "enum_specifier":
		l.specifier(n, "")
	case "return_statement":
		l.Return(l.value(n.Child(0)))
	case "function_definition": // within a macro, or the head of a block that a macro opens
		l.statement(n.Field("body"))
	case "compound_statement":
		l.scoped(n, ir.BlockScope)
	case "for_statement", "while_statement", "do_statement":
		l.scoped(n, ir.LoopScope)
	case "if_statement":
		l.expr(n.Field("condition"))
		l.branch(n.Field("consequence"))
		l.branch(n.Field("alternative").Child(0))
		l.statement(n.Find(syntax.ErrorKind))
	default:
		l.expr(n)
	}
}

func (l *lowerer) scoped(n syntax.Node, kind ir.ScopeKind) {
	// The body of a function, or of a loop, needs no scope of its own.
	if parent := n.Parent().Kind(); kind == ir.BlockScope && (parent == "translation_unit" && l.inBody || parent == "for_statement") {
		l.statements(n)
		return
	}
	l.Enter(kind)
	l.statements(n)
	l.Leave()
}

func (l *lowerer) branch(n syntax.Node) {
	if n.Exists() && n.Kind() != "compound_statement" {
		l.Enter(ir.BlockScope)
		defer l.Leave()
	}
	l.statement(n)
}

// value lowers an expression whose value is passed, stored or returned.
func (l *lowerer) value(n syntax.Node) ir.ExprID {
	x, name := l.expr(n), n
	for kind := n.Kind(); kind == "parenthesized_expression" || kind == "pointer_expression" || kind == "cast_expression"; kind = name.Kind() {
		name = name.Last()
	}
	if name.Kind() == "identifier" && (!l.inBody || !l.Locals[name.Text()]) {
		named := x
		for l.Exprs[named].Kind == ir.Cast {
			named = l.Exprs[named].X()
		}
		if named != 0 {
			l.Site(ir.ReferenceSite, named, l.spanOf(name))
		}
	}
	return x
}

func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier":
		if n.Text() != lex.PastedName && n.Text() != "" {
			return l.Name(n.Text())
		}
	case "number_literal":
		if t := l.first(n); t.Marks&lex.Nested != 0 {
			l.nestedBlock(l.tokens.Inside(l.indexAt(n.Start())))
		} else if t.Kind == lex.StringLiteral && len(t.Text) > 1 && n.Parent().Kind() == "argument_list" {
			return l.String(strings.TrimSuffix(t.Text[strings.IndexByte(t.Text, '"')+1:], `"`))
		}
	case "field_expression":
		return l.Member(l.expr(n.Field("argument")), n.Field("field").Text())
	case "call_expression":
		return l.call(n)
	case "pointer_expression", "update_expression":
		return l.expr(n.Field("argument"))
	case "parenthesized_expression", "comma_expression":
		var last ir.ExprID
		for child := range n.Children() {
			last = l.expr(child)
		}
		return last
	case "subscript_expression":
		array := l.expr(n.Field("argument"))
		l.expr(n.Field("index"))
		return array
	case "assignment_expression":
		return l.assignment(n)
	case "binary_expression":
		left := l.expr(n.Field("left"))
		l.expr(n.Field("right"))
		if n.Has("+") || n.Has("-") { // a pointer moves within its array
			return left
		}
	case "conditional_expression":
		first := l.expr(n.Field("condition"))
		if consequence := n.Field("consequence"); consequence.Exists() {
			first = l.value(consequence)
		}
		return l.Union(first, l.value(n.Field("alternative")))
	case "cast_expression":
		return l.cast(n)
	case "compound_literal_expression":
		d := l.typeName(n.Field("type"))
		return l.Cast(l.initializer(n.Field("value"), d.typ, d.dimensions), d.typ)
	case "initializer_list":
		return l.initializer(n, 0, 0)
	case "type_descriptor":
		l.typeName(n)
	case "compound_statement":
		l.statement(n)
	default:
		l.statements(n)
	}
	return 0
}

// nestedBlock lowers the block of a statement expression.
func (l *lowerer) nestedBlock(block lex.Tokens) {
	around := l.excerpt
	l.excerpt = excerpt{}
	l.Enter(ir.BlockScope)
	l.statements(l.parse("", block, "", inBlock))
	l.Leave()
	l.excerpt = around
}

func (l *lowerer) typeName(n syntax.Node) declared {
	return l.declarator(n.Field("declarator"), l.specifier(n.Field("type"), ""))
}

func (l *lowerer) cast(n syntax.Node) ir.ExprID {
	descriptor, operand := n.Field("type"), n.Field("value")
	typ := l.typeName(descriptor).typ
	value := l.expr(operand)
	if descriptor.Last().Kind() == "type_identifier" && operand.Kind() == "parenthesized_expression" {
		// The grammar cannot tell `(type)(x)` from `(function)(x)`.
		l.Site(ir.ImpliedSite, l.Call(l.Name(descriptor.Text()), value), lex.SpanOf(l.first(descriptor), l.last(n)))
	}
	if typ == 0 {
		return value
	}
	return l.Cast(value, typ)
}

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	name, kind := function, ir.CallSite
	for name.Kind() == "parenthesized_expression" || name.Kind() == "pointer_expression" {
		name = name.Last()
	}
	callee := l.expr(function)
	if name.Kind() == "field_expression" {
		name = name.Field("field")
	} else if before := l.tokens.At(l.indexAt(name.Start()) - 1); before.Text == "." || before.Text == "->" {
		callee = l.Member(0, name.Text()) // an error has cut off its receiver
	}
	// `(name)(x)` is more often a cast.
	mayCast := function.Kind() == "parenthesized_expression" && function.Child(0).Kind() == "identifier" &&
		!l.Locals[name.Text()] && arguments.Child(0).Exists() && !arguments.Child(1).Exists()
	if mayCast || callee == 0 {
		kind = ir.ImpliedSite
	}
	height := len(l.stack)
	for argument := range arguments.Children() {
		l.push(l.value(argument))
	}
	l.first(name).Marks |= lex.Claimed
	return l.Site(kind, l.Call(callee, l.pop(height)...), lex.SpanOf(l.first(name), l.last(n)))
}

func (l *lowerer) assignment(n syntax.Node) ir.ExprID {
	value, target := l.value(n.Field("right")), l.expr(n.Field("left"))
	if !n.Has("=") || value == 0 {
		return target
	}
	if e := l.Exprs[target]; e.Kind == ir.Name {
		l.Bind(ir.Assign, l.Spelling(ir.Str(e.A)), 0, value)
	} else {
		l.Store(target, 0, value)
	}
	return value
}
