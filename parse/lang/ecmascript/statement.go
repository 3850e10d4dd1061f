package ecmascript

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) statements(n syntax.Node) {
	for child := range n.Children() {
		l.statement(child)
	}
}

func (l *lowerer) statement(n syntax.Node) {
	if !l.descend(n) {
		return
	}
	switch n.Kind() {
	case "expression_statement":
		l.expressionStatement(n.Child(0))
	case "lexical_declaration", "variable_declaration":
		l.variables(n)
	case "return_statement":
		l.Return(l.value(n.Child(0)))
	case "throw_statement":
		l.Site(ir.RaiseSite, l.expr(n.Child(0)), lower.Span(n))
	case "if_statement":
		l.ifStatement(n)
	case "statement_block":
		l.block(ir.BlockScope, n, nil)
	case "for_statement", "while_statement", "do_statement":
		l.loop(n)
	case "for_in_statement":
		l.forIn(n)
	case "switch_statement":
		l.switchStatement(n)
	case "try_statement":
		l.tryStatement(n)
	case "labeled_statement":
		l.statement(n.Field("body"))
	case "with_statement":
		l.statements(n)
	case "empty_statement", "break_statement", "continue_statement":
	default:
		l.declaration(n)
	}
	if n.HasError() {
		l.salvageWithin(n)
	}
	l.depth--
}

func (l *lowerer) declaration(n syntax.Node) {
	switch n.Kind() {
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
		l.expr(n)
	}
}

func (l *lowerer) expressionStatement(n syntax.Node) {
	switch {
	case n.Kind() == "internal_module":
		l.namespace(n)
	case n.Kind() == "call_expression" && isAssertion(n.Field("function")):
		l.assertion(n)
	default:
		l.expr(n)
	}
}

// block lowers a statement in a scope of its own, in which the findings hold.
func (l *lowerer) block(kind ir.ScopeKind, n syntax.Node, findings []ir.Finding) {
	if !n.Exists() {
		return
	}
	l.Enter(kind)
	l.Assume(findings...)
	l.body(n)
	l.Leave()
}

// body lowers a statement, or a block's statements, in the current scope.
func (l *lowerer) body(n syntax.Node) {
	if n.Kind() == "statement_block" {
		l.statements(n)
	} else {
		l.statement(n)
	}
}

func (l *lowerer) ifStatement(n syntax.Node) {
	condition := n.Field("condition")
	then, otherwise := n.Field("consequence"), n.Field("alternative").Child(0)
	l.Branch(l.Between(n, condition), condition.Child(0).Text())
	_, found := l.condition(condition)
	l.block(ir.BlockScope, then, found.ifTrue)
	l.block(ir.BlockScope, otherwise, found.ifFalse)
	if len(found.ifFalse) > 0 && exits(then) {
		l.Assume(found.ifFalse...)
	} else if len(found.ifTrue) > 0 && exits(otherwise) {
		l.Assume(found.ifTrue...)
	}
}

// exits reports whether control plainly never reaches the end of a statement.
func exits(n syntax.Node) bool {
	for n.Kind() == "statement_block" {
		n = n.Last()
	}
	switch n.Kind() {
	case "return_statement", "throw_statement", "break_statement", "continue_statement":
		return true
	}
	return false
}

func (l *lowerer) loop(n syntax.Node) {
	condition, body := n.Field("condition"), n.Field("body")
	if condition.Kind() != "empty_statement" {
		condition = condition.Child(0)
	}
	l.Branch(l.Between(n, condition), condition.Text())
	if initializer := n.Field("initializer"); initializer.Exists() {
		l.Enter(ir.BlockScope)
		defer l.Leave()
		l.statement(initializer)
	}
	l.Enter(ir.LoopScope)
	if n.Kind() == "do_statement" {
		l.block(ir.BlockScope, body, nil)
		l.expr(condition)
	} else {
		_, found := l.condition(condition)
		l.block(ir.BlockScope, body, found.ifTrue)
		l.expr(n.Field("increment"))
	}
	l.Leave()
}

func (l *lowerer) forIn(n syntax.Node) {
	left, right := n.Field("left"), n.Field("right")
	l.Branch(l.Between(n, right), left.Text()+" "+n.Field("operator").Text()+" "+right.Text())
	item := l.expr(right)
	switch {
	case n.Field("operator").Kind() == "in":
		item = l.SomeString()
	case n.Has("await"):
		item = l.Await(l.Elem(item))
	default:
		item = l.Elem(item)
	}
	kind := ir.Declare
	switch n.Field("kind").Kind() {
	case "var":
		kind = ir.Hoist
	case "":
		kind = ir.Assign
	}
	l.Enter(ir.LoopScope)
	l.pattern(left, kind, item)
	l.body(n.Field("body"))
	l.Leave()
}

func (l *lowerer) switchStatement(n syntax.Node) {
	l.expr(n.Field("value"))
	for arm := range n.Field("body").Children() {
		if value := arm.Field("value"); value.Exists() {
			l.Branch(l.Between(arm, value), value.Text())
			l.expr(value)
		}
		l.Enter(ir.BlockScope)
		for statement := range arm.Fields("body") {
			l.statement(statement)
		}
		l.Leave()
	}
}

func (l *lowerer) tryStatement(n syntax.Node) {
	l.block(ir.BlockScope, n.Field("body"), nil)
	if handler := n.Field("handler"); handler.Exists() {
		l.Branch(lower.Span(handler), "catch")
		l.Enter(ir.BlockScope)
		l.pattern(handler.Field("parameter"), ir.Declare, 0)
		l.body(handler.Field("body"))
		l.Leave()
	}
	l.block(ir.BlockScope, n.Field("finalizer").Field("body"), nil)
}
