package php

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
	case "namespace_use_declaration":
		l.useDeclaration(n)
	case "class_declaration":
		l.classDeclaration(n, ir.Class)
	case "interface_declaration":
		l.classDeclaration(n, ir.Interface)
	case "trait_declaration":
		l.classDeclaration(n, ir.Trait)
	case "enum_declaration":
		l.classDeclaration(n, ir.Enum)
	case "enum_case":
		if l.src[n.Find("case").Start()+1]|0x20 == 'a' {
			l.Bind(ir.Declare, n.Field("name").Text(), l.Declared(l.class.id), 0).Flags = ir.Static
		} else { // a repaired constant
			l.Bind(ir.Declare, n.Field("name").Text(), 0, l.expr(n.Field("value"))).Flags = ir.Static
		}
	case "function_definition":
		l.function(n, ir.Exported, n.Field("name").Text())
	case "method_declaration":
		l.method(n)
	case "property_declaration":
		l.property(n)
	case "const_declaration":
		l.constants(n)
	case "global_declaration":
		for variable := range n.Children() {
			l.variables[variable.Text()] = ir.Assign
		}
		l.assertions(n)
	case "static_variable_declaration":
		l.bindVariable(n.Field("name").Text(), 0, l.expr(n.Field("value")))
	case "expression_statement":
		l.expressionStatement(n)
	case "return_statement":
		l.assertions(n)
		l.Return(l.expr(n.Child(0)))
	case "if_statement":
		l.assertions(n)
		l.ifStatement(n)
	case "while_statement":
		l.Enter(ir.LoopScope)
		l.Assume(l.decision(n, n.Field("condition")).ifTrue...)
		l.assertions(n)
		l.statement(n.Field("body"))
		l.Leave()
	case "do_statement", "for_statement":
		l.branch(n, n.Field("condition"))
		l.Enter(ir.LoopScope)
		l.statements(n)
		l.Leave()
	case "foreach_statement":
		l.forEach(n)
	case "switch_statement":
		l.cases(n)
	case "try_statement":
		for part := range n.Children() {
			l.scoped(part, nil)
		}
	case "catch_clause":
		l.branch(n, n.Field("type"))
		if name := n.Field("name"); name.Exists() {
			l.bindVariable(name.Text(), 0, l.Cast(0, l.typ(n.Field("type"))))
		}
		l.statements(n.Field("body"))
	case "echo_statement":
		l.assertions(n)
		l.statements(n)
	case "use_declaration", "php_tag", "text", "text_interpolation", "goto_statement", "named_label_statement", "":
	default:
		l.expr(n)
	}
}

// assertions applies the `@var Type $name` comments before a statement, and returns the
// type of one that names no variable.
func (l *lowerer) assertions(n syntax.Node) (unnamed ir.ExprID) {
	for comment := n.Previous(); comment.Kind() == "comment"; comment = comment.Previous() {
		if !strings.Contains(comment.Text(), "var ") {
			continue
		}
		for text := range readDocblock(comment).all("var") {
			switch typ, _, name := l.typeAndVariable(text, comment); {
			case typ == 0 || name == "$this":
			case name == "":
				unnamed = typ
			case l.variables[name] == ir.Assign || l.captures:
				l.Assume(ir.Finding{Kind: ir.Narrowed, Subject: l.Name(name), By: typ})
			default:
				l.bindVariable(name, 0, l.Cast(l.variable(name), typ))
			}
		}
	}
	return unnamed
}

func (l *lowerer) expressionStatement(n syntax.Node) {
	x := n.Child(0)
	if target := x.Field("left"); x.Kind() == "assignment_expression" && n.Previous().Kind() == "comment" {
		l.assertions(n) // a comment may describe what is read, or what is assigned
		value := l.expr(x)
		if typ := l.assertions(n); typ != 0 && target.Kind() == "variable_name" {
			l.assign(target, l.Cast(value, typ))
		}
		return
	}
	l.assertions(n)
	if x.Kind() == "function_call_expression" && strings.TrimPrefix(x.Field("function").Text(), `\`) == "assert" {
		l.Site(ir.CallSite, l.Call(l.Builtin("assert")), lower.Span(x))
		l.Assume(l.condition(x.Field("arguments").Child(0).Last()).ifTrue...)
		l.expr(x.Field("arguments").Child(1))
		return
	}
	l.expr(x)
}

func (l *lowerer) scoped(n syntax.Node, known []ir.Finding) {
	l.Enter(ir.BlockScope)
	l.Assume(known...)
	l.statement(n)
	l.Leave()
}

func (l *lowerer) ifStatement(n syntax.Node) {
	t := l.decision(n, n.Field("condition"))
	l.scoped(n.Field("body"), t.ifTrue)
	if n.Field("alternative").Exists() {
		l.Enter(ir.BlockScope)
		l.Assume(t.ifFalse...)
		for clause := range n.Fields("alternative") {
			var inner test
			if clause.Kind() == "else_if_clause" {
				inner = l.decision(clause, clause.Field("condition"))
			}
			l.scoped(clause.Field("body"), inner.ifTrue)
			l.Assume(inner.ifFalse...)
		}
		l.Leave()
	}
	if leaves(n.Field("body")) {
		l.Assume(t.ifFalse...)
	}
}

// leaves reports whether the code after a statement is not reached from it.
func leaves(n syntax.Node) bool {
	switch n.Kind() {
	case "compound_statement", "colon_block", "expression_statement":
		return leaves(n.Last())
	case "return_statement", "continue_statement", "break_statement", "throw_expression", "exit_statement":
		return true
	}
	return false
}

func (l *lowerer) forEach(n syntax.Node) {
	source, target := n.Child(0), n.Child(1)
	l.branch(n, source)
	l.assertions(n)
	items := l.expr(source)
	l.Enter(ir.LoopScope)
	if target.Kind() == "pair" {
		l.assign(target.Child(0), l.Key(items))
		target = target.Last()
	}
	l.assign(target, l.Elem(items))
	l.assertions(n)
	l.statement(n.Field("body"))
	l.Leave()
}

// cases lowers a switch or a match, and returns the value of the latter.
func (l *lowerer) cases(n syntax.Node) ir.ExprID {
	l.expr(n.Field("condition"))
	mark := len(l.stack)
	for arm := range n.Field("body").Children() {
		var known []ir.Finding
		label := arm.Field("value")
		if list := arm.Field("conditional_expressions"); list.Exists() {
			label = list
		}
		if label.Exists() {
			l.Branch(lower.Span(arm), "case "+label.Text())
			if label.Kind() == "match_condition_list" && !label.Child(1).Exists() {
				known = l.condition(label.Child(0)).ifTrue
			} else {
				known = l.condition(label).ifTrue
			}
		}
		l.Enter(ir.BlockScope)
		l.Assume(known...)
		for part := range arm.Children() {
			if part.FieldName() == "return_expression" {
				l.push(l.expr(part))
			} else if part != label {
				l.statement(part)
			}
		}
		l.Leave()
	}
	return l.Union(l.pop(mark)...)
}

// test is a lowered condition, and what each outcome tells.
type test struct {
	value           ir.ExprID
	ifTrue, ifFalse []ir.Finding
}

func (l *lowerer) branch(n, condition syntax.Node) {
	if condition.Kind() == "parenthesized_expression" {
		condition = condition.Child(0)
	}
	l.Branch(lower.Span(n), condition.Text())
}

func (l *lowerer) decision(n, condition syntax.Node) test {
	l.branch(n, condition)
	return l.condition(condition)
}

func (l *lowerer) condition(n syntax.Node) test {
	switch n.Kind() {
	case "parenthesized_expression":
		return l.condition(n.Child(0))
	case "unary_op_expression":
		if t := l.condition(n.Last()); n.Has("!") {
			return test{l.Literal("int"), t.ifFalse, t.ifTrue}
		}
		return test{value: l.Literal("int")}
	case "binary_expression":
		return l.binary(n)
	}
	return test{value: l.expr(n)}
}

func (l *lowerer) binary(n syntax.Node) test {
	left, operator, right := n.Field("left"), n.Field("operator"), n.Field("right")
	switch operator.Kind() {
	case "&&", "and", "||", "or", "??":
		return l.shortCircuit(n, left, operator, right)
	case "instanceof":
		return l.instanceOf(left, right)
	}
	x, y := l.expr(left), l.expr(right)
	switch {
	case operator.Kind() == ".":
		if l.Exprs[x].Kind != ir.String && l.Exprs[x].Kind != ir.Binary {
			x = l.Operator(l.String(""), x)
		}
		return test{value: l.Operator(x, y)}
	case operator.Kind() == "+":
		return test{value: l.Union(x, y)}
	case operator.Kind() == "^" && l.src[operator.Start()] == '|': // a repaired pipe
		return test{value: l.Site(ir.CallSite, l.Call(y, x), lower.Span(right))}
	}
	return test{value: l.Literal("int")}
}

func (l *lowerer) instanceOf(left, right syntax.Node) test {
	if left.Kind() == "unary_op_expression" && left.Has("!") { // the grammar binds `!` too tightly
		t := l.instanceOf(left.Last(), right)
		return test{t.value, t.ifFalse, t.ifTrue}
	}
	subject, class := l.expr(left), l.classOperand(right)
	if assigned := left.Child(0); left.Kind() == "parenthesized_expression" && assigned.Field("left").Kind() == "variable_name" {
		subject = l.variable(assigned.Field("left").Text())
	}
	if !isName(right) {
		return test{value: l.Literal("int")}
	}
	return test{
		l.Literal("int"),
		[]ir.Finding{{Kind: ir.Narrowed, Subject: subject, By: class}},
		[]ir.Finding{{Kind: ir.Excluded, Subject: subject, By: class}},
	}
}

func (l *lowerer) shortCircuit(n, left, operator, right syntax.Node) test {
	first, both := l.condition(left), operator.Kind() == "&&" || operator.Kind() == "and"
	l.Branch(l.Between(operator, n), operator.Text()+" "+right.Text())
	known := first.ifFalse
	if both {
		known = first.ifTrue
	}
	if len(known) > 0 || operator.Kind() == "or" {
		l.Enter(ir.BlockScope)
		defer l.Leave()
		l.Assume(known...)
	}
	second := l.condition(right)
	switch {
	case operator.Kind() == "??":
		return test{value: l.Union(first.value, second.value)}
	case both:
		return test{l.Literal("int"), append(first.ifTrue, second.ifTrue...), l.either(first.ifFalse, second.ifFalse)}
	}
	return test{l.Literal("int"), l.either(first.ifTrue, second.ifTrue), append(first.ifFalse, second.ifFalse...)}
}

// either returns what is known when one of two sets of findings holds.
func (l *lowerer) either(xs, ys []ir.Finding) []ir.Finding {
	if len(xs) != 1 || len(ys) != 1 || xs[0].Kind != ir.Narrowed || ys[0].Kind != ir.Narrowed {
		return nil
	}
	if x, y := l.Exprs[l.Plain(xs[0].Subject)], l.Exprs[l.Plain(ys[0].Subject)]; x.Kind != ir.Name || y.Kind != ir.Name || x.A != y.A {
		return nil
	}
	return []ir.Finding{{Kind: ir.Narrowed, Subject: xs[0].Subject, By: l.Union(xs[0].By, ys[0].By)}}
}

func (l *lowerer) conditional(n syntax.Node) ir.ExprID {
	t := l.decision(n, n.Field("condition"))
	arm := func(n syntax.Node, known []ir.Finding) ir.ExprID {
		if !n.Exists() {
			return t.value
		}
		l.Enter(ir.BlockScope)
		defer l.Leave()
		l.Assume(known...)
		return l.expr(n)
	}
	return l.Union(arm(n.Field("body"), t.ifTrue), arm(n.Field("alternative"), t.ifFalse))
}
