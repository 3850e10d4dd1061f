package ecmascript

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var condition, body = lower.Field("condition"), lower.Field("body")

var forms = lower.Forms{
	"statement_block":          lower.Block{Scoped: true},
	"empty_statement":          lower.Skip{},
	"expression_statement":     lower.Inner(lower.First),
	"parenthesized_expression": lower.Inner(lower.First),
	"non_null_expression":      lower.Inner(lower.First),
	"else_clause":              lower.Inner(lower.First),
	"if_statement":             lower.If{Cond: condition, Then: lower.Field("consequence"), Else: lower.Field("alternative")},
	"ternary_expression":       lower.If{Cond: condition, Then: lower.Field("consequence"), Else: lower.Field("alternative"), Valued: true},
	"while_statement":          lower.Loop{Cond: condition, Body: body},
	"do_statement":             lower.Loop{Cond: condition, Body: body, TestsLast: true},
	"for_statement":            lower.Loop{Init: lower.Field("initializer"), Cond: condition, Post: lower.Field("increment"), Body: body},
	"switch_statement":         lower.Switch{Subject: lower.Field("value"), Cases: body, Breaks: true},
	"switch_case":              lower.Case{Label: lower.Field("value"), FallsThrough: true},
	"switch_default":           lower.Case{FallsThrough: true},
	"try_statement":            lower.Try{},
	"catch_clause":             lower.Catch{Target: lower.Field("parameter"), Body: body},
	"finally_clause":           lower.Finally{},
	"return_statement":         lower.Return{Value: lower.First},
	"throw_statement":          lower.Raise{Value: lower.First},
	"break_statement":          lower.Break{Label: lower.First},
	"continue_statement":       lower.Continue{Label: lower.First},
	"labeled_statement":        lower.Labelled{Label: lower.Field("label"), Body: body, Breakable: true},
	"binary_expression":        lower.Binary{Left: lower.Field("left"), Right: lower.Field("right"), Ops: map[string]ir.Op{"instanceof": ir.IsA}},
	"update_expression":        lower.Step{Operand: lower.By(func(n syntax.Node) syntax.Node { return bare(n.Field("argument")) })},
	"string":                   lower.Text{Delimiters: lower.Quoted, Unescape: unescape},
	"template_string":          lower.Text{Delimiters: lower.Quoted, Unescape: unescape, Hole: substituted},
	"true":                     lower.Scalar(booleanType),
	"false":                    lower.Scalar(booleanType),
	"null":                     lower.Scalar(nullType),
	"undefined":                lower.Scalar(nullType),
	"regex":                    lower.Scalar("RegExp"),
}

// Node implements lower.Host.
func (l *lowerer) Node(n syntax.Node) (x ir.ExprID) {
	if !l.descend(n) {
		return 0
	}
	if n == l.detached.callee {
		x = l.attach()
	} else {
		x = l.statement(n)
	}
	if n.HasError() && (strings.HasSuffix(n.Kind(), "statement") || strings.HasSuffix(n.Kind(), "declaration") || n.Parent().Kind() == syntax.ErrorKind) {
		l.salvageWithin(n)
	}
	l.depth--
	return x
}

func (l *lowerer) statement(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "expression_statement":
		if !isAssertion(n.Child(0)) {
			return l.Lower(n)
		}
		l.Assert(l.MayGuard(l.Lower(n)))
	case "lexical_declaration", "variable_declaration":
		l.variables(n)
	case "for_in_statement":
		l.forIn(n)
	case "import_statement":
		l.importStatement(n)
	case "export_statement":
		l.exportStatement(n)
	case "import_alias":
		l.Bind(ir.Link, n.Child(0).Text(), 0, l.typ(n.Child(1)))
	case "function_declaration", "generator_function_declaration":
		l.function(n, declared(n, 0))
	case "function_signature":
		l.function(n, declared(n, ir.Stub))
	case "class_declaration", "abstract_class_declaration":
		l.class(n, declared(n, 0))
	case "interface_declaration":
		l.interfaceDeclaration(n, n.Field("body"))
	case "type_alias_declaration":
		l.alias(n)
	case "enum_declaration":
		l.enum(n)
	case "internal_module", "module":
		l.namespace(n)
	case "ambient_declaration":
		l.ambientDeclaration(n)
	case "variable_declarator": // only an ERROR node holds this and the next
		l.declarator(n, ir.Declare)
	case "method_definition":
		l.function(n, declared(n, ir.Unbound))
	default:
		return l.expr(n)
	}
	return 0
}

// isAssertion reports whether n is a call of what may be declared `asserts x is T`.
func isAssertion(n syntax.Node) bool {
	callee := n.Field("function")
	return callee.Kind() == "identifier" && strings.HasPrefix(callee.Text(), "assert")
}

func (l *lowerer) forIn(n syntax.Node) {
	item := l.Node(n.Field("right"))
	switch {
	case n.Field("operator").Kind() == "in":
		item = l.Cast(l.Key(item), l.Builtin(stringType))
	case n.Has("await"):
		item = l.Await(l.Elem(item))
	default:
		item = l.Elem(item)
	}
	lower.ForEach{Target: lower.Field("left"), Body: body}.Over(&l.File, n, item)
}

// Receive implements lower.Host, for the variables of loops and handlers.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) {
	kind, around := ir.Declare, target.Parent()
	if keyword := around.Field("kind").Kind(); keyword == "var" {
		kind = ir.Hoist
	} else if keyword == "" && around.Kind() != "catch_clause" {
		kind = ir.Assign
	}
	l.pattern(target, kind, value)
}

// Match implements lower.Host.
func (l *lowerer) Match(label syntax.Node, subject ir.ExprID) ir.ExprID {
	tag := l.Node(label)
	test := l.Binary(ir.Equal, subject, tag)
	tested, by := l.tagTest(subject, tag)
	clause := earlierCase(label.Parent())
	for n := 0; by != 0 && clause.Exists() && !endsInJump(clause); clause, n = earlierCase(clause), n+1 { // it runs on into this one
		earlier := clause.Field("value")
		if earlier.Kind() != "string" || n == maxSharedCases {
			return test
		}
		_, also := l.tagTest(subject, l.Lower(earlier))
		by = l.Union(by, also)
	}
	return l.Proves(test, ir.Finding{Kind: ir.Narrowed, Subject: tested, By: by}, ir.Finding{})
}

// maxSharedCases is how many cases may run on into one that narrows.
const maxSharedCases = 8

func earlierCase(clause syntax.Node) syntax.Node {
	for clause = clause.Previous(); clause.Exists() && (!clause.IsNamed() || clause.Kind() == "comment"); {
		clause = clause.Previous()
	}
	return clause
}

func endsInJump(clause syntax.Node) bool {
	last := clause.Last()
	if last.Kind() == "statement_block" {
		last = last.Last()
	}
	kind := last.Kind()
	return kind == "break_statement" || kind == "return_statement" || kind == "throw_statement" || kind == "continue_statement"
}
