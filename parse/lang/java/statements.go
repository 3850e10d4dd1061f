package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) statements(block syntax.Node) {
	for n := range block.Children() {
		l.statement(n)
	}
}

// statement lowers a statement or a declaration. Broken source can put either anywhere.
func (l *lowerer) statement(n syntax.Node) {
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
		l.initializer(n.Last(), ir.Static)
	case "block":
		if l.Scopes[l.Scope()].Kind == ir.MemberScope {
			l.initializer(n, 0)
		} else {
			l.scoped(ir.BlockScope, n)
		}
	case "if_statement":
		l.guarded(ir.BlockScope, n, n.Field("consequence"))
		if alternative := n.Field("alternative"); alternative.Exists() {
			l.scoped(ir.BlockScope, alternative)
		}
	case "while_statement":
		l.guarded(ir.LoopScope, n, n.Field("body"))
	case "do_statement":
		l.scoped(ir.LoopScope, n.Field("body"))
		l.branch(n, n.Field("condition"))
		l.expr(n.Field("condition"))
	case "for_statement":
		l.branch(n, n.Field("condition"))
		l.Enter(ir.LoopScope)
		l.statements(n)
		l.Leave()
	case "enhanced_for_statement":
		l.forEach(n)
	case "try_statement", "try_with_resources_statement":
		l.try(n)
	case "resource":
		if value := l.expr(n.Field("value")); n.Field("name").Exists() {
			l.Bind(ir.Declare, n.Field("name").Text(), l.typ(n.Field("type")), value)
		}
	case "catch_clause":
		l.catch(n)
	case "return_statement":
		l.Return(l.expr(n.Child(0)))
	case "yield_statement":
		l.yield(n.Child(0))
	case "throw_statement":
		l.Site(ir.RaiseSite, l.expr(n.Child(0)), lower.Span(n))
	case "explicit_constructor_invocation":
		l.delegation(n)
	case "expression_statement", "labeled_statement", "assert_statement", "synchronized_statement",
		"finally_clause", "enum_body_declarations":
		l.statements(n)
	case "identifier", "break_statement", "continue_statement", "module_declaration", "modifiers":
	default:
		l.expr(n)
	}
}

// scoped lowers a statement in a scope of its own.
func (l *lowerer) scoped(kind ir.ScopeKind, n syntax.Node) {
	l.Enter(kind)
	l.body(n)
	l.Leave()
}

// body lowers a statement whose scope is already open.
func (l *lowerer) body(n syntax.Node) {
	if n.Kind() == "block" {
		l.statements(n)
	} else {
		l.statement(n)
	}
}

func (l *lowerer) branch(n, condition syntax.Node) {
	if condition.Kind() == "parenthesized_expression" {
		condition = condition.Child(0)
	}
	l.Branch(lower.Span(n), condition.Text())
}

// guarded lowers the condition of n and the body that it guards. Pattern variables
// belong to the body, unless they are bound when the condition fails.
func (l *lowerer) guarded(kind ir.ScopeKind, n, body syntax.Node) {
	condition := n.Field("condition")
	l.branch(n, condition)
	if bindsWhenFalse(condition) {
		l.expr(condition)
		l.Enter(kind)
	} else {
		l.Enter(kind)
		l.expr(condition)
	}
	l.body(body)
	l.Leave()
}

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

func (l *lowerer) forEach(n syntax.Node) {
	l.branch(n, n.Field("value"))
	element := l.Elem(l.expr(n.Field("value")))
	l.Enter(ir.LoopScope)
	l.Bind(ir.Declare, n.Field("name").Text(), l.arrayOf(l.typ(n.Field("type")), n.Field("dimensions")), element)
	l.body(n.Field("body"))
	l.Leave()
}

func (l *lowerer) try(n syntax.Node) {
	l.Enter(ir.BlockScope)
	l.statements(n.Field("resources"))
	l.body(n.Field("body"))
	l.Leave()
	for clause := range n.Children() {
		if clause.FieldName() == "" {
			l.statement(clause)
		}
	}
}

func (l *lowerer) catch(n syntax.Node) {
	parameter := n.Find("catch_formal_parameter")
	caught := parameter.Find("catch_type")
	l.branch(n, caught)
	l.Enter(ir.BlockScope)
	l.Bind(ir.Declare, parameter.Field("name").Text(), l.anyOf(caught), 0)
	l.body(n.Field("body"))
	l.Leave()
}

// delegation lowers `this(…)` and `super(…)`.
func (l *lowerer) delegation(n syntax.Node) {
	l.expr(n.Field("object"))
	keyword := n.Field("constructor")
	var class ir.ExprID
	if keyword.Kind() == "super" {
		class = l.Super()
	} else {
		class = l.SelfType()
	}
	l.Site(ir.CallSite, l.New(class, l.arguments(n.Field("arguments"))...), l.Between(keyword, n.Field("arguments")))
}

// switchValue lowers a switch, as a statement or as an expression.
func (l *lowerer) switchValue(n syntax.Node) ir.ExprID {
	subject, mark := l.expr(n.Field("condition")), len(l.yields)
	l.Enter(ir.BlockScope)
	for arm := range n.Field("body").Children() {
		l.Enter(ir.BlockScope)
		for part := range arm.Children() {
			switch {
			case part.Kind() == "switch_label":
				l.label(part, subject)
			case part.Kind() == "expression_statement" && arm.Kind() == "switch_rule":
				l.yield(part.Child(0))
			default:
				l.statement(part)
			}
		}
		l.Leave()
	}
	l.Leave()
	values := l.yields[mark:]
	l.yields = l.yields[:mark]
	if len(values) == 0 {
		return 0
	}
	return l.Union(values...)
}

func (l *lowerer) yield(n syntax.Node) {
	if value := l.expr(n); value != 0 {
		l.yields = append(l.yields, value)
	}
}

func (l *lowerer) label(n syntax.Node, subject ir.ExprID) {
	if !n.Has("default") && n.Last().Text() != "default" {
		l.Branch(lower.Span(n), n.Text())
	}
	for part := range n.Children() {
		switch part.Kind() {
		case "pattern":
			l.pattern(part.Child(0), subject)
		case "guard":
			l.expr(part.Child(0))
		}
	}
}

// pattern declares the variables that matching subject binds.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) {
	switch n.Kind() {
	case "type_pattern", "record_pattern_component":
		l.Bind(ir.Declare, n.Last().Text(), l.typ(n.Child(0)), subject)
	case "record_pattern":
		record, position := l.Cast(subject, l.typ(n.Child(0))), 0
		for component := range n.Last().Children() {
			l.pattern(component, l.Part(record, position))
			position++
		}
	}
}
