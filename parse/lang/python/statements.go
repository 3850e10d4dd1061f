package python

import (
	"slices"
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

// scoped lowers a block that may not run, under what is known on entering it.
func (l *lowerer) scoped(block syntax.Node, known []ir.Finding) {
	if block.Exists() {
		l.Enter(ir.BlockScope)
		l.Assume(known...)
		l.statements(block)
		l.Leave()
	}
}

func (l *lowerer) statement(n syntax.Node) {
	switch n.Kind() {
	case "expression_statement":
		for x := range n.Children() {
			if x.Kind() == "string" {
				l.interpolations(x)
			} else {
				l.expr(x)
			}
		}
	case "return_statement":
		l.Return(l.value(n.Child(0)))
	case "if_statement":
		l.ifStatement(n)
	case "function_definition":
		l.function(n, n, marks{})
	case "class_definition":
		l.class(n, n)
	case "decorated_definition":
		l.decorated(n)
	case "import_statement":
		l.importModules(n)
	case "import_from_statement":
		l.importNames(n)
	case "for_statement":
		items := l.expr(n.Field("right"))
		l.Branch(l.Between(n.Field("left"), n.Field("right")), l.textBetween(n.Field("left"), n.Field("right")))
		l.Enter(ir.LoopScope)
		l.assign(n.Field("left"), ir.Hoist, 0, l.Elem(items))
		l.loopBody(n)
	case "while_statement":
		l.Enter(ir.LoopScope)
		l.Assume(l.decision(n.Field("condition")).ifTrue...)
		l.loopBody(n)
	case "try_statement":
		l.tryStatement(n)
	case "with_statement":
		l.asyncWith = n.Has("async")
		for item := range n.Find("with_clause").Children() {
			l.expr(item.Field("value"))
		}
		l.statements(n.Field("body"))
	case "match_statement":
		l.matchStatement(n)
	case "raise_statement":
		l.raise(n)
	case "assert_statement":
		known := l.condition(n.Child(0)).ifTrue
		l.expr(n.Child(1))
		l.Assume(known...)
	case "global_statement", "nonlocal_statement":
		for name := range n.Children() {
			if l.body != moduleBody {
				l.outer = append(l.outer, name.Text())
			}
		}
	case "type_alias_statement":
		l.typeStatement(n)
	case "future_import_statement", "pass_statement", "break_statement", "continue_statement", "parameters":
	case "block", "delete_statement", "print_statement", "exec_statement", "decorator", syntax.ErrorKind,
		"elif_clause", "else_clause", "except_clause", "finally_clause", "case_clause":
		l.statements(n)
	default:
		l.expr(n)
	}
}

func (l *lowerer) textBetween(first, last syntax.Node) string {
	if !first.Exists() {
		return last.Text()
	}
	root := l.Tree.Root()
	return root.Text()[first.Start()-root.Start() : max(first.End(), last.End())-root.Start()]
}

func (l *lowerer) loopBody(n syntax.Node) {
	l.statements(n.Field("body"))
	l.Leave()
	l.scoped(n.Field("alternative").Field("body"), nil)
}

func (l *lowerer) ifStatement(n syntax.Node) {
	condition := n.Field("condition")
	if text := condition.Text(); l.body == moduleBody && strings.Contains(text, "__name__") && strings.Contains(text, "__main__") {
		l.hints.script = true
		if !strings.Contains(text, "!=") {
			l.Site(ir.ImpliedSite, l.Call(l.Builtin(scriptMark)), lower.Span(condition))
		}
	}
	test := l.decision(condition)
	l.scoped(n.Field("consequence"), test.ifTrue)
	// What follows the statement knows of the failed tests whose branches all exit.
	var after []ir.Finding
	exited := exits(n.Field("consequence"))
	if exited {
		after = test.ifFalse
	}
	depth := 0
	for clause := range n.Fields("alternative") {
		depth++
		l.Enter(ir.BlockScope)
		l.Assume(test.ifFalse...)
		if clause.Kind() == "else_clause" {
			l.statements(clause.Field("body"))
			break
		}
		test = l.decision(clause.Field("condition"))
		l.scoped(clause.Field("consequence"), test.ifTrue)
		if exited = exited && exits(clause.Field("consequence")); exited {
			after = append(after, test.ifFalse...)
		} else {
			after = nil // the branch may have assigned the subject
		}
	}
	for range depth {
		l.Leave()
	}
	if !n.Has("else_clause") {
		l.Assume(after...)
	}
}

// exits reports whether control never runs off the end of a block.
func exits(block syntax.Node) bool {
	switch last := block.Last(); last.Kind() {
	case "return_statement", "raise_statement", "continue_statement", "break_statement":
		return true
	case "with_statement":
		return exits(last.Field("body"))
	case "if_statement":
		for clause := range last.Fields("alternative") {
			if !exits(clause.Last()) {
				return false
			}
		}
		return last.Has("else_clause") && exits(last.Field("consequence"))
	}
	return false
}

func (l *lowerer) tryStatement(n syntax.Node) {
	for part := range n.Children() {
		switch part.Kind() {
		case "except_clause":
			l.handler(part)
		case "finally_clause":
			l.statements(part.Last())
		default:
			l.scoped(part, nil)
		}
	}
}

func (l *lowerer) handler(n syntax.Node) {
	l.Enter(ir.BlockScope)
	alias, height, head := n.Field("alias"), len(l.stack), n
	for class := range n.Fields("value") {
		head = class
		if class.Kind() == "as_pattern" {
			class, alias = class.Child(0), class.Field("alias").Child(0)
		}
		l.push(l.classes(l.expr(class)))
	}
	around := l.caught
	if classes := l.pop(height); len(classes) == 0 {
		l.caught = 0
		l.Branch(lower.Span(n.Find("except")), "except")
	} else {
		l.caught = l.Cast(0, l.Union(classes...))
		l.Branch(lower.Span(head), l.textBetween(n.Find("except"), head))
	}
	if n.Has("*") {
		l.caught = l.Cast(0, l.Builtin("ExceptionGroup"))
	}
	if alias.Exists() {
		l.assign(alias, ir.Declare, 0, l.caught)
	}
	l.statements(n.Find("block"))
	l.caught = around
	l.Leave()
}

func (l *lowerer) raise(n syntax.Node) {
	raised, operand := l.caught, n.Child(0)
	if operand.Kind() == "expression_list" { // Python 2: `raise Class, argument`
		for extra := range operand.Children() {
			if extra != operand.Child(0) {
				l.value(extra)
			}
		}
		operand = operand.Child(0)
	}
	if operand.Exists() {
		raised = l.expr(operand)
		if kind := operand.Kind(); kind == "identifier" || kind == "attribute" {
			l.Site(ir.ImpliedSite, l.Call(l.Meta(raised)), lower.Span(calleeName(operand)))
		}
	}
	l.expr(n.Field("cause"))
	l.Site(ir.RaiseSite, raised, lower.Span(n))
}

// assignment lowers `left: type = right`, and returns the value.
func (l *lowerer) assignment(n syntax.Node) ir.ExprID {
	left, right := n.Field("left"), n.Field("right")
	if left.Kind() == "identifier" {
		name := left.Text()
		if right.Kind() == "lambda" {
			return l.lambda(right, name, n)
		}
		if l.typeAssignment(name, n) {
			return 0
		}
		if name == "__all__" && right.Exists() {
			l.offer(right)
		}
	}
	value, typ := l.value(right), l.annotation(n.Field("type"))
	if l.body == enumBody && right.Exists() && !strings.HasPrefix(left.Text(), "_") {
		typ, value = l.Declared(l.Current()), 0
	}
	l.assign(left, ir.Hoist, typ, value)
	return value
}

// augmented lowers `left += right` and its kin, which leave the type of left alone.
func (l *lowerer) augmented(n syntax.Node) {
	left, right := n.Field("left"), n.Field("right")
	if left.Text() == "__all__" {
		l.offer(right)
	}
	old, operand := l.expr(left), l.value(right)
	if left.Kind() == "identifier" && l.Exprs[operand].Kind == ir.String && n.Has("+=") {
		l.assign(left, ir.Hoist, 0, l.Union(old, l.Operator(old, operand)))
	}
}

// assign gives a value to a target: a name, a member, an item, or a pattern of them.
func (l *lowerer) assign(target syntax.Node, kind ir.BindKind, typ, value ir.ExprID) {
	switch target.Kind() {
	case "identifier":
		l.bindName(target.Text(), kind, typ, value)
	case "attribute", "subscript":
		l.Store(l.expr(target), typ, value)
	case "parenthesized_expression":
		l.assign(target.Child(0), kind, typ, value)
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		if target.Kind() == "tuple_pattern" && !target.Has(",") {
			l.assign(target.Child(0), kind, typ, value)
			return
		}
		l.unpack(target, value, func(part syntax.Node, value ir.ExprID) { l.assign(part, kind, 0, value) })
	case "list_splat_pattern", "list_splat":
		l.assign(target.Child(0), kind, 0, value)
	default:
		l.expr(target)
	}
}

// unpack hands each part of a sequence pattern its share of value.
func (l *lowerer) unpack(pattern syntax.Node, value ir.ExprID, each func(syntax.Node, ir.ExprID)) {
	// Positions after a starred part are known only if the value is written out.
	var written []ir.ExprID
	if e := l.Exprs[value]; e.Kind == ir.Tuple {
		written = l.list(e.Items())
	}
	count := 0
	for range pattern.Children() {
		count++
	}
	position, counted := 0, true
	for part := range pattern.Children() {
		switch starred, spare := strings.HasPrefix(part.Text(), "*"), len(written)-count; {
		case starred && spare >= -1 && written != nil && counted && position+spare < len(written):
			each(part, l.Container("list", written[position:position+spare+1]...))
			position += spare
		case starred:
			each(part, l.Container("list", l.Spread(value)))
			counted = false
		case counted:
			each(part, l.Part(value, position))
		default:
			each(part, l.Elem(value))
		}
		position++
	}
}

func (l *lowerer) bindName(name string, kind ir.BindKind, typ, value ir.ExprID) {
	if name == l.receiver {
		l.receiver = ""
	}
	if kind == ir.Hoist && slices.Contains(l.outer, name) {
		kind = ir.Assign
	}
	l.Bind(kind, name, typ, value).Flags = l.privacy(name)
}
