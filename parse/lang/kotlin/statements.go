package kotlin

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// statements lowers the children of n, and returns the value of the last.
func (l *lowerer) statements(n syntax.Node) ir.ExprID {
	var value ir.ExprID
	for child := range n.All() {
		if child.IsNamed() && !isComment(child) || child.Kind() == "null" {
			value = l.statement(child)
		}
	}
	return value
}

// statement lowers a statement or a declaration. Broken source can put either anywhere.
func (l *lowerer) statement(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "package_header":
		l.Package = l.Str(strings.Join(segments(n), "."))
	case "import_header":
		l.importHeader(n)
	case "class_declaration", "object_declaration":
		l.class(n)
	case "companion_object":
		l.companion(n)
	case "enum_entry":
		l.enumEntry(n)
	case "type_alias":
		l.typeAlias(n)
	case "function_declaration":
		l.namedFunction(n)
	case "secondary_constructor":
		l.secondaryConstructor(n)
	case "property_declaration":
		l.property(n)
	case "anonymous_initializer":
		l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | l.inherited&ir.Static, Span: lower.Span(n)})
		l.statements(n)
		l.Leave()
	case "assignment":
		l.assignment(n)
	case "for_statement":
		l.forLoop(n)
	case "while_statement":
		l.Branch(lower.Span(n), after(n, "(").Text())
		holds, _ := l.condition(after(n, "("))
		l.scoped(ir.LoopScope, n.Find("control_structure_body"), holds)
	case "do_while_statement":
		l.Branch(lower.Span(n), after(n, "(").Text())
		l.Enter(ir.LoopScope)
		l.statements(n)
		l.Leave()
	case "getter", "setter", "file_annotation", "annotation", "modifiers", "label", "user_type":
	default:
		return l.expr(n)
	}
	return 0
}

// scoped lowers a body in a scope of its own, in which some findings hold.
func (l *lowerer) scoped(kind ir.ScopeKind, body syntax.Node, findings []ir.Finding) ir.ExprID {
	l.Enter(kind)
	defer l.Leave()
	l.Assume(findings...)
	return l.statements(body)
}

func (l *lowerer) declare(variable string, typ, value ir.ExprID) {
	l.locals[variable] = true
	l.Bind(ir.Declare, variable, typ, value)
}

// destructure declares a variable, or each of a list with its component of value.
func (l *lowerer) destructure(n syntax.Node, value ir.ExprID) {
	if n.Kind() == "variable_declaration" {
		l.declare(name(n.Find("simple_identifier")), l.typ(annotated(n)), value)
		return
	}
	position := 0
	for variable := range n.Children() {
		position++
		l.destructure(variable, l.Call(l.Member(value, "component"+strconv.Itoa(position))))
	}
}

func (l *lowerer) assignment(n syntax.Node) {
	left := n.Child(0)
	operator, isName := following(left), left.Child(0) == left.Last() && left.Last().Kind() == "simple_identifier"
	var target ir.ExprID
	for part := range left.Children() { // the grammar lists the suffixes flat
		target = l.suffixed(target, part)
	}
	value := l.expr(following(operator))
	switch {
	case operator.Kind() != "=":
	case isName:
		l.Bind(ir.Assign, name(left), 0, value)
	default:
		l.Store(target, 0, value)
	}
}

func (l *lowerer) forLoop(n syntax.Node) {
	l.Branch(lower.Span(n), after(n, "in").Text())
	element := l.Elem(l.expr(after(n, "in")))
	l.Enter(ir.LoopScope)
	l.destructure(firstOf(n.Find("variable_declaration"), n.Find("multi_variable_declaration")), element)
	l.statements(n.Find("control_structure_body"))
	l.Leave()
}

// condition lowers a test, and returns the types that it proves when it holds and when it fails.
func (l *lowerer) condition(n syntax.Node) (holds, fails []ir.Finding) {
	switch n.Kind() {
	case "parenthesized_expression":
		return l.condition(after(n, "("))
	case "prefix_expression":
		if n.Has("!") {
			fails, holds = l.condition(last(n))
			return holds, fails
		}
	case "check_expression":
		subject := l.expr(first(n))
		if !isType(last(n)) {
			l.expr(last(n))
			return nil, nil
		}
		found := []ir.Finding{{Kind: ir.Narrowed, Subject: subject, By: l.typ(last(n))}}
		if n.Has("!is") {
			return nil, found
		}
		return found, nil
	case "conjunction_expression", "disjunction_expression":
		if strings.Contains(following(first(n)).Text(), "=") { // an assignment that the grammar could not read
			l.Store(l.expr(first(n)), 0, l.expr(last(n)))
			return nil, nil
		}
		l.Branch(lower.Span(n), n.Text())
		both := n.Kind() == "conjunction_expression"
		if holds, fails = l.condition(first(n)); !both {
			holds = fails
		}
		l.Enter(ir.BlockScope)
		l.Assume(holds...)
		alsoHolds, alsoFails := l.condition(last(n))
		l.Leave()
		if both {
			return append(holds, alsoHolds...), nil
		}
		return nil, append(holds, alsoFails...)
	}
	l.expr(n)
	return nil, nil
}

func (l *lowerer) ifValue(n syntax.Node) ir.ExprID {
	l.Branch(lower.Span(n), after(n, "(").Text())
	holds, fails := l.condition(after(n, "("))
	body := after(n, ")")
	value := l.scoped(ir.BlockScope, body, holds)
	if n.Has("else") {
		value = l.Union(value, l.scoped(ir.BlockScope, after(n, "else"), fails))
	}
	if leaves(body) {
		l.Assume(fails...)
	} else if leaves(after(n, "else")) {
		l.Assume(holds...)
	}
	return value
}

// leaves reports whether a body ends in a jump.
func leaves(body syntax.Node) bool {
	end := body.Last()
	if end.Kind() == "statements" {
		end = end.Last()
	}
	return end.Kind() == "jump_expression" || end.Kind() == "call_expression" && end.Child(0).Text() == "error"
}

func (l *lowerer) whenValue(n syntax.Node) ir.ExprID {
	l.Enter(ir.BlockScope)
	defer l.Leave()
	head := n.Find("when_subject")
	subject := l.expr(firstOf(after(head, "="), after(head, "(")))
	if variable := head.Find("variable_declaration"); variable.Exists() {
		l.destructure(variable, subject)
		subject = l.Name(name(variable.Find("simple_identifier")))
	}
	var values []ir.ExprID
	for entry := range n.Children() {
		if entry.Kind() != "when_entry" {
			continue
		}
		if !entry.Has("else") {
			l.Branch(lower.Span(entry), entry.Child(0).Text())
		}
		l.Enter(ir.BlockScope)
		fails := l.whenConditions(entry, subject)
		values = append(values, l.statements(entry.Find("control_structure_body")))
		l.Leave()
		l.Assume(fails...)
	}
	return l.Union(values...)
}

// whenConditions lowers the conditions of an entry, assumes what a sole one proves,
// and returns what holds for the entries after it.
func (l *lowerer) whenConditions(entry syntax.Node, subject ir.ExprID) (fails []ir.Finding) {
	for n := range entry.Children() {
		if n.Kind() != "when_condition" {
			continue
		}
		var holds []ir.Finding
		if test := first(n); test.Kind() != "type_test" {
			holds, fails = l.condition(test)
		} else if holds = []ir.Finding{{Kind: ir.Narrowed, Subject: subject, By: l.typ(test.Last())}}; test.Has("!is") {
			holds, fails = nil, holds
		}
		// A guard was shown to the grammar as one more condition.
		if n.Previous().Text() != "," && following(n).Text() != "," {
			l.Assume(holds...)
		}
	}
	return fails
}

func (l *lowerer) tryValue(n syntax.Node) ir.ExprID {
	values := []ir.ExprID{l.scoped(ir.BlockScope, n.Find("statements"), nil)}
	for clause := range n.Children() {
		switch clause.Kind() {
		case "catch_block":
			l.Branch(lower.Span(clause), annotated(clause).Text())
			l.Enter(ir.BlockScope)
			l.declare(name(clause.Find("simple_identifier")), l.typ(annotated(clause)), 0)
			values = append(values, l.statements(clause.Find("statements")))
			l.Leave()
		case "finally_block":
			l.scoped(ir.BlockScope, clause, nil)
		}
	}
	return l.Union(values...)
}

// jump lowers a throw or a return. A return without a label leaves the lambdas around it too.
func (l *lowerer) jump(n syntax.Node) {
	value := l.statements(n)
	switch {
	case n.Has("throw"):
		l.Site(ir.RaiseSite, value, lower.Span(n))
	case n.Has("return@") || l.Decl(l.Current()).IsNode():
		l.Return(value)
	}
}
