package csharp

import (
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
	if l.declaration(n) {
		return
	}
	switch n.Kind() {
	case "block":
		l.scoped(ir.BlockScope, n)
	case "if_statement":
		l.condition(n)
		l.scoped(ir.BlockScope, n.Field("consequence"))
		l.scoped(ir.BlockScope, n.Field("alternative"))
	case "while_statement":
		l.condition(n)
		l.scoped(ir.LoopScope, n.Field("body"))
	case "do_statement":
		l.scoped(ir.LoopScope, n.Field("body"))
		l.condition(n)
	case "for_statement":
		l.Branch(lower.Span(n), n.Field("condition").Text())
		l.inScope(ir.LoopScope, n)
	case "foreach_statement":
		l.forEach(n)
	case "using_statement", "fixed_statement":
		l.inScope(ir.BlockScope, n)
	case "switch_statement":
		l.switchStatement(n)
	case "catch_clause":
		l.Branch(lower.Span(n), n.Find("catch_declaration").Field("type").Text())
		l.inScope(ir.BlockScope, n)
	case "catch_declaration":
		if variable := n.Field("name"); variable.Exists() {
			l.declare(name(variable), l.typ(n.Field("type")), 0)
		}
	case "return_statement":
		l.Return(l.expr(n.Child(0)))
	case "throw_statement":
		l.throw(n)
	case "global_statement":
		if n.Parent() != l.Tree.Root() {
			l.statements(n)
		}
	case "preproc_if", "preproc_elif", "preproc_else":
		for child := range n.Children() {
			if child.FieldName() != "condition" {
				l.statement(child)
			}
		}
	case "identifier", "goto_statement", "attribute_list", "global_attribute", "qualified_name", "modifier":
	default:
		l.expr(n)
	}
}

// declaration lowers n if it declares something.
func (l *lowerer) declaration(n syntax.Node) bool {
	switch n.Kind() {
	case "using_directive":
		l.using(n)
	case "namespace_declaration":
		l.namespaceBlock(n)
	case "class_declaration", "struct_declaration", "record_declaration":
		if n.Has("struct") {
			l.class(n, ir.Struct)
		} else {
			l.class(n, ir.Class)
		}
	case "interface_declaration":
		l.class(n, ir.Interface)
	case "enum_declaration":
		l.class(n, ir.Enum)
	case "enum_member_declaration":
		l.Bind(ir.Declare, name(n.Field("name")), l.Declared(l.Current()), 0).Flags = ir.Static
	case "delegate_declaration":
		l.delegate(n)
	case "method_declaration", "local_function_statement", "operator_declaration", "conversion_operator_declaration", "destructor_declaration":
		l.member(n, l.method)
	case "constructor_declaration":
		l.constructor(n)
	case "property_declaration", "indexer_declaration", "event_declaration":
		l.member(n, l.property)
	case "field_declaration", "event_field_declaration":
		l.declarations(n.Find("variable_declaration"), l.memberFlags(n))
	case "variable_declaration":
		l.declarations(n, 0)
	default:
		return false
	}
	return true
}

// scoped lowers the body of a statement in a scope of its own.
func (l *lowerer) scoped(kind ir.ScopeKind, n syntax.Node) {
	if n.Kind() == "block" {
		l.inScope(kind, n)
	} else if n.Exists() {
		l.Enter(kind)
		l.statement(n)
		l.Leave()
	}
}

// inScope lowers the children of n in a scope of their own.
func (l *lowerer) inScope(kind ir.ScopeKind, n syntax.Node) {
	l.Enter(kind)
	l.statements(n)
	l.Leave()
}

// condition lowers the condition of n. The variables that it declares outlive n.
func (l *lowerer) condition(n syntax.Node) {
	l.Branch(lower.Span(n), n.Field("condition").Text())
	l.expr(n.Field("condition"))
}

func (l *lowerer) forEach(n syntax.Node) {
	l.Branch(lower.Span(n), n.Field("right").Text())
	element := l.Elem(l.expr(n.Field("right")))
	l.Enter(ir.LoopScope)
	if left := n.Field("left"); left.Kind() == "identifier" {
		l.declare(name(left), l.typ(n.Field("type")), element)
	} else {
		l.deconstruct(left, element)
	}
	l.statement(n.Field("body"))
	l.Leave()
}

// throw lowers a throw statement or expression. A bare one raises what its catch clause caught.
func (l *lowerer) throw(n syntax.Node) {
	value := l.expr(n.Child(0))
	if !n.Child(0).Exists() {
		clause := n
		for clause.Exists() && clause.Kind() != "catch_clause" {
			clause = clause.Parent()
		}
		value = l.Cast(0, l.typ(clause.Find("catch_declaration").Field("type")))
	}
	l.Site(ir.RaiseSite, value, lower.Span(n))
}
