package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	condition, body = lower.Field("condition"), lower.Field("body")
	left, right     = lower.Field("left"), lower.Field("right")
	then, otherwise = lower.Field("consequence"), lower.Field("alternative")
	caseLabel       = lower.Kind("switch_label")
)

var forms = lower.Forms{
	"block":                        lower.Block{Scoped: true},
	"expression_statement":         lower.Inner(lower.First),
	"parenthesized_expression":     lower.Inner(lower.First),
	"if_statement":                 lower.If{Cond: condition, Then: then, Else: otherwise, Leaks: bindsWhenFalse},
	"ternary_expression":           lower.If{Cond: condition, Then: then, Else: otherwise, Valued: true},
	"while_statement":              lower.Loop{Cond: condition, Body: body},
	"do_statement":                 lower.Loop{Cond: condition, Body: body, TestsLast: true},
	"for_statement":                lower.Loop{Init: lower.Field("init"), Cond: condition, Post: lower.Field("update"), Body: body},
	"enhanced_for_statement":       lower.ForEach{Target: lower.Itself, Items: lower.Field("value"), Body: body},
	"switch_expression":            lower.Switch{Subject: condition, Cases: body, Breaks: true},
	"switch_block_statement_group": lower.Case{Label: caseLabel, IsDefault: isDefault, FallsThrough: true},
	"switch_rule":                  lower.Case{Label: caseLabel, IsDefault: isDefault, Valued: true},
	"try_statement":                lower.Try{},
	"try_with_resources_statement": lower.Try{},
	"catch_clause":                 lower.Catch{Target: lower.Kind("catch_formal_parameter"), Body: body},
	"finally_clause":               lower.Finally{},
	"return_statement":             lower.Return{Value: lower.First},
	"throw_statement":              lower.Raise{Value: lower.First},
	"break_statement":              lower.Break{Label: lower.First},
	"continue_statement":           lower.Continue{Label: lower.First},
	"labeled_statement":            lower.Labelled{Label: lower.First, Body: lower.Last, Breakable: true},
	"binary_expression":            lower.Binary{Left: left, Right: right},
	"unary_expression":             lower.Unary{Operand: lower.Field("operand")},
	"update_expression":            lower.Step{Operand: lower.First},
	"assignment_expression":        lower.Assign{Left: left, Right: right, GivesTarget: true},
	"string_literal":               lower.Text{Delimiters: lower.Quoted, Unescape: unescape},
	"character_literal":            lower.Scalar("char"),
	"true":                         lower.Scalar("boolean"),
	"false":                        lower.Scalar("boolean"),
	"null_literal":                 lower.Scalar("null"),
	"module_declaration":           lower.Skip{},
	"modifiers":                    lower.Skip{},
}

// Node implements lower.Host. Broken source can put a declaration or a statement anywhere.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "package_declaration":
		l.packageClause(n)
	case "import_declaration":
		l.importClause(n)
	case "class_declaration", "record_declaration":
		l.class(n, ir.Class)
	case "interface_declaration", "annotation_type_declaration":
		l.class(n, ir.Interface)
	case "enum_declaration":
		l.class(n, ir.Enum)
	case "enum_constant":
		l.enumConstant(n)
	case "method_declaration", "annotation_type_element_declaration":
		l.method(n)
	case "constructor_declaration", "compact_constructor_declaration":
		l.constructor(n)
	case "field_declaration", "constant_declaration", "local_variable_declaration":
		l.variables(n)
	case "static_initializer":
		l.Initializer(n.Last(), ir.Static)
	case "block":
		if !l.InType() {
			return l.Lower(n)
		}
		l.Initializer(n, 0)
	case "resource":
		if !n.Field("name").Exists() {
			return l.Node(n.Child(0))
		}
		l.Receive(n, l.Node(n.Field("value")))
	case "yield_statement":
		l.Result(l.Node(n.Child(0)))
	case "explicit_constructor_invocation":
		l.delegation(n)
	default:
		return l.expr(n)
	}
	return 0
}

// Value implements lower.Host. Only a method reference names a function.
func (l *lowerer) Value(n syntax.Node) ir.ExprID { return l.Node(n) }

// Receive implements lower.Host.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) {
	switch name := target.Field("name").Text(); target.Kind() {
	case "enhanced_for_statement", "resource":
		l.annotations(target)
		l.Bind(ir.Declare, name, l.arrayOf(l.typ(target.Field("type")), target.Field("dimensions")), value)
	case "catch_formal_parameter":
		l.annotations(target)
		l.Bind(ir.Declare, name, l.anyOf(target.Find("catch_type")), value)
	default:
		l.Assign(l.Node(target), ir.NoOp, value)
	}
}

// Match implements lower.Host.
func (l *lowerer) Match(label syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	for part := range label.Children() {
		switch {
		case part.Kind() == "pattern":
			test = l.pattern(part.Child(0), subject)
		case part.Kind() == "guard":
			test = l.Binary(ir.And, test, l.Node(part.Child(0)))
		case part.Text() == "default":
		case test == 0:
			test = l.Binary(ir.Equal, subject, l.constant(part, subject))
		default:
			test = l.Binary(ir.Or, test, l.Binary(ir.Equal, subject, l.constant(part, subject)))
		}
	}
	return test
}

// constant lowers the constant of a case. A bare name may be a member of the subject's enum.
func (l *lowerer) constant(n syntax.Node, subject ir.ExprID) ir.ExprID {
	if n.Kind() != "identifier" {
		return l.Node(n)
	}
	return l.Readings(l.Member(subject, n.Text()), l.Name(n.Text()))
}

func isDefault(label syntax.Node) bool {
	return label.Has("default") || label.Last().Text() == "default"
}

// bindsWhenFalse reports whether a condition's pattern variables are for the code after it:
//
//	if (!(shape instanceof Circle c)) return;
func bindsWhenFalse(n syntax.Node) bool {
	switch n.Kind() {
	case "parenthesized_expression":
		return bindsWhenFalse(n.Child(0))
	case "unary_expression":
		return strings.Contains(n.Text(), "instanceof")
	case "binary_expression":
		return n.Has("||") && (bindsWhenFalse(n.Field("left")) || bindsWhenFalse(n.Field("right")))
	}
	return false
}

// delegation lowers `this(…)` and `super(…)`.
func (l *lowerer) delegation(n syntax.Node) {
	l.Node(n.Field("object"))
	keyword := n.Field("constructor")
	var class ir.ExprID
	if keyword.Kind() == "super" {
		class = l.Super()
	} else {
		class = l.SelfType()
	}
	l.Site(ir.CallSite, l.New(class, l.Values(n.Field("arguments"))...), l.Between(keyword, n.Field("arguments")))
}

// pattern declares the variables that matching subject binds, and returns the test.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) ir.ExprID {
	typ := l.typ(n.Child(0))
	switch n.Kind() {
	case "type_pattern", "record_pattern_component":
		l.Bind(ir.Declare, n.Last().Text(), typ, subject)
	case "record_pattern":
		record := l.Cast(subject, typ)
		for position, component := range lower.Numbered(n.Last()) {
			l.pattern(component, l.Part(record, position))
		}
	}
	return l.Binary(ir.IsA, subject, typ)
}
