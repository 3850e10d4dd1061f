package csharp

import (
	"fmt"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	condition, body = lower.Field("condition"), lower.Field("body")
	left, right     = lower.Field("left"), lower.Field("right")
	then, otherwise = lower.Field("consequence"), lower.Field("alternative")
	inner           = lower.By(operand)
	guard           = lower.Kind("when_clause")
	caseConstant    = lower.By(func(n syntax.Node) syntax.Node { return after(n, "case") })
	switched        = lower.By(func(n syntax.Node) syntax.Node { return lower.Previous(n.Find("switch")) })
	// ifStatement is not among the forms, which would make an `else if` a further arm: the
	// variables of a condition outlast their `if`, but not the `else` that holds it.
	ifStatement = lower.If{Cond: condition, Then: then, Else: otherwise, Leaks: lower.Always}
)

var forms = lower.Forms{
	"block":                          lower.Block{Scoped: true},
	"using_statement":                lower.Block{Scoped: true},
	"fixed_statement":                lower.Block{Scoped: true},
	"expression_statement":           lower.Inner(inner),
	"parenthesized_expression":       lower.Inner(inner),
	"checked_expression":             lower.Inner(inner),
	"ref_expression":                 lower.Inner(inner),
	"catch_filter_clause":            lower.Inner(inner),
	"when_clause":                    lower.Inner(inner),
	"arrow_expression_clause":        lower.Inner(inner),
	"conditional_expression":         lower.If{Cond: condition, Then: then, Else: otherwise, Valued: true, Leaks: lower.Always},
	"while_statement":                lower.Loop{Cond: condition, Body: body},
	"do_statement":                   lower.Loop{Cond: condition, Body: body, TestsLast: true},
	"for_statement":                  lower.Loop{Init: lower.Field("initializer"), Cond: condition, Post: lower.Field("update"), Body: body},
	"foreach_statement":              lower.ForEach{Target: left, Items: right, Body: body},
	"switch_statement":               lower.Switch{Subject: lower.Field("value"), Cases: body, Breaks: true},
	"switch_section":                 lower.Case{Label: caseConstant, Filter: guard, Body: lower.Itself, FallsThrough: true},
	"switch_expression":              lower.Switch{Subject: switched, Cases: lower.Itself, Exhaustive: true},
	"switch_expression_arm":          lower.Case{Label: lower.First, Filter: guard, Body: inner, IsDefault: isCatchAll, Valued: true},
	"try_statement":                  lower.Try{},
	"catch_clause":                   lower.Catch{Target: lower.Kind("catch_declaration"), Filter: lower.Kind("catch_filter_clause"), Body: body},
	"finally_clause":                 lower.Finally{},
	"return_statement":               lower.Return{Value: inner},
	"break_statement":                lower.Break{},
	"continue_statement":             lower.Continue{},
	"labeled_statement":              lower.Labelled{Label: lower.First, Body: lower.Last},
	"binary_expression":              lower.Binary{Left: left, Right: right},
	"assignment_expression":          lower.Assign{Left: left, Right: right, GivesTarget: true},
	"string_literal":                 stringForm,
	"verbatim_string_literal":        stringForm,
	"raw_string_literal":             stringForm,
	"interpolated_string_expression": stringForm,
	"character_literal":              lower.Scalar("char"),
	"boolean_literal":                lower.Scalar("bool"),
	"null_literal":                   lower.Scalar("null"),
	"extern_alias_directive":         lower.Skip{},
}

// Node implements lower.Host. Broken source can put a declaration or a statement anywhere.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "using_directive":
		l.using(n)
	case "file_scoped_namespace_declaration":
		l.namespaceName(n.Field("name"))
	case "namespace_declaration":
		l.namespaceBlock(n)
	case "class_declaration", "struct_declaration", "record_declaration", "interface_declaration", "enum_declaration":
		l.class(n)
	case "enum_member_declaration":
		l.attributes(n)
		l.Bind(ir.Declare, name(n.Field("name")), l.Declared(l.Current()), l.Node(n.Field("value"))).Flags = ir.Static | ir.Constant
	case "delegate_declaration":
		l.delegate(n)
	case "method_declaration", "local_function_statement", "operator_declaration", "conversion_operator_declaration", "destructor_declaration":
		l.member(n, l.method)
	case "constructor_declaration":
		l.constructor(n)
	case "property_declaration", "indexer_declaration", "event_declaration":
		l.member(n, l.property)
	case "variable_declaration":
		l.declarations(n)
	case "attribute":
		l.attribute(n)
	case "if_statement":
		ifStatement.Lower(&l.File, n)
	case "preproc_if", "preproc_elif":
		l.directive(n)
	case "switch_section":
		l.sectionCode(n)
	case "goto_statement":
		l.jump(n)
	case "throw_statement", "throw_expression":
		l.throw(n)
	case "yield_statement":
		if n.Has("break") {
			l.Return(0)
		} else {
			l.Yield(l.Node(operand(n)))
		}
	case "global_statement":
		if n.Parent() != l.Tree.Root() {
			l.Statements(n)
		}
	default:
		return l.reread(n, l.expr(n))
	}
	return 0
}

// Value implements lower.Host. Any name that is read may be a method's.
func (l *lowerer) Value(n syntax.Node) ir.ExprID { return l.Node(n) }

// Receive implements lower.Host. It declares the names in `var (a, b)`, and assigns to the
// items of `(a, var b)`.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) {
	switch target.Kind() {
	case "identifier":
		var typ ir.ExprID
		if loop := target.Parent(); loop.Kind() == "foreach_statement" {
			typ = l.typeField(loop)
		}
		l.declare(name(target), typ, value)
	case "catch_declaration", "declaration_expression", "declaration_pattern":
		if typ, variable := l.typeField(target), target.Field("name"); variable.Exists() {
			l.declare(name(variable), typ, value)
		} else if parts := target.Last(); parts != target.Field("type") {
			l.Receive(parts, value)
		}
	case "argument":
		if item := operand(target); isDeconstruction(item) {
			l.Receive(item, value)
		} else {
			l.Assign(l.Node(item), ir.NoOp, value)
		}
	case "tuple_pattern", "tuple_expression", "parenthesized_variable_designation":
		for position, item := range lower.Numbered(target) {
			l.Receive(item, l.Part(value, position))
		}
	}
}

func isDeconstruction(target syntax.Node) bool {
	return target.Kind() == "tuple_expression" || target.Kind() == "declaration_expression"
}

// directive lowers an #if as a choice that is no decision of the program's.
func (l *lowerer) directive(n syntax.Node) {
	l.Provided(0, "")
	for child := range n.Children() {
		if child.FieldName() == "alternative" {
			l.BareArm()
		}
		if child.FieldName() != "condition" {
			l.Statement(child)
		}
	}
	l.End()
}

func isCatchAll(pattern syntax.Node) bool {
	return pattern.Kind() == "discard" && !pattern.Parent().Has("when_clause")
}

// sectionCode lowers what follows the label of a switch's section, where a `goto case` may lead.
func (l *lowerer) sectionCode(section syntax.Node) {
	label := caseConstant.Of(section)
	if l.jumps {
		l.Label(caseLabel(around(section, "switch_statement"), label))
	}
	for part := range section.Children() {
		if part != label && part.Kind() != "when_clause" {
			l.Statement(part)
		}
	}
}

// caseLabel names, for `goto case`, the section of a switch that has a constant: with none, the default.
func caseLabel(choice, constant syntax.Node) string {
	return fmt.Sprintf("case %s of line %d", constant.Text(), choice.Span().Line)
}

func (l *lowerer) jump(n syntax.Node) {
	if !n.Has("case") && !n.Has("default") {
		l.Goto(n.Last().Text())
		return
	}
	l.mention(n.Last())
	l.Goto(caseLabel(around(n, "switch_statement"), n.Last()))
}

// throw lowers a throw statement or expression. A bare one raises what its catch clause caught.
func (l *lowerer) throw(n syntax.Node) {
	if value := operand(n); value.Exists() {
		l.Raise(l.Node(value), lower.Span(n))
	} else {
		l.Raise(l.Cast(0, l.typ(around(n, "catch_clause").Find("catch_declaration").Field("type"))), lower.Span(n))
	}
}

// around returns the nearest node of a kind that holds n.
func around(n syntax.Node, kind string) syntax.Node {
	for n.Exists() && n.Kind() != kind {
		n = n.Parent()
	}
	return n
}
