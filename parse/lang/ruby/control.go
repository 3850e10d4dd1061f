package ruby

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// statements lowers the children of n, and returns the value of the last, or of a handler.
func (l *lowerer) statements(n syntax.Node) ir.ExprID {
	var value ir.ExprID
	for child := range n.All() {
		switch kind := child.Kind(); {
		case !child.IsNamed() || kind == "comment" || kind == "empty_statement":
		case kind == "heredoc_body" || kind == "ensure":
			l.statements(child)
		case kind == "rescue":
			value = l.Union(value, l.rescue(child))
		default:
			value = l.expr(child)
		}
	}
	return value
}

// scoped lowers code that may not run. Directly in a class it needs no scope of its
// own, and must have none for the methods in it to be members.
func (l *lowerer) scoped(kind ir.ScopeKind, known []ir.Finding, code func() ir.ExprID) ir.ExprID {
	if !l.inBody() {
		l.Enter(kind)
		defer l.Leave()
		l.Assume(known...)
	}
	return code()
}

func (l *lowerer) arm(n syntax.Node, known []ir.Finding) ir.ExprID {
	if !n.Exists() {
		return 0
	}
	return l.scoped(ir.BlockScope, known, func() ir.ExprID { return l.expr(n) })
}

// control lowers branches, loops and jumps. Of any other node it lowers the children.
func (l *lowerer) control(n syntax.Node) ir.ExprID {
	switch kind := n.Kind(); kind {
	case "if", "elsif", "unless", "conditional", "if_modifier", "unless_modifier":
		return l.conditional(n, kind == "unless" || kind == "unless_modifier")
	case "while", "until", "while_modifier", "until_modifier":
		l.Branch(lower.Span(n), n.Field("condition").Text())
		l.scoped(ir.LoopScope, nil, func() ir.ExprID { return l.statements(n) })
	case "for":
		l.Branch(lower.Span(n), n.Field("value").Text())
		element := l.Elem(l.expr(n.Field("value")))
		l.scoped(ir.LoopScope, nil, func() ir.ExprID {
			l.assign(n.Field("pattern"), element, false)
			return l.statements(n.Field("body"))
		})
	case "case", "case_match":
		return l.cases(n)
	case "match_pattern", "test_pattern":
		l.pattern(n.Field("pattern"), l.expr(n.Field("value")))
	case "rescue_modifier":
		l.Branch(lower.Span(n), "rescue")
		return l.Union(l.expr(n.Field("body")), l.arm(n.Field("handler"), nil))
	case "return", "next", "break":
		l.jump(n)
	case "then", "else", "begin", "parenthesized_statements", "in", "body_statement", "block_body":
		return l.statements(n)
	default:
		l.statements(n)
	}
	return 0
}

func (l *lowerer) jump(n syntax.Node) {
	values := l.items(n.Child(0))
	if len(values) == 0 {
		return
	}
	value := values[0]
	if len(values) > 1 {
		value = l.Tuple(values...)
	}
	if n.Kind() == "next" && l.Decl(l.Current()).Is(ir.Anonymous) {
		l.Return(value)
	} else if n.Kind() == "return" && l.returns != 0 && value != 0 {
		l.Returns = append(l.Returns, ir.Return{Decl: l.returns, Value: value})
	}
}

func (l *lowerer) conditional(n syntax.Node, inverted bool) ir.ExprID {
	condition, body := n.Field("condition"), n.Field("consequence")
	if !body.Exists() {
		body = n.Field("body")
	}
	// In `x = 1 if x`, the variable is known to the condition, though that runs first.
	if left := body.Field("left"); body.Kind() == "assignment" && left.Kind() == "identifier" && body.Start() < condition.Start() {
		if _, known := l.locals[left.Text()]; !known {
			l.declare(left.Text(), 0)
		}
	}
	l.Branch(lower.Span(n), condition.Text())
	t := l.condition(condition)
	if inverted {
		t.ifTrue, t.ifFalse = t.ifFalse, t.ifTrue
	}
	value := l.Union(l.arm(body, t.ifTrue), l.arm(n.Field("alternative"), t.ifFalse))
	if leaves(body) && !l.inBody() {
		l.Assume(t.ifFalse...)
	}
	return value
}

// leaves reports whether the code after n is not reached from it.
func leaves(n syntax.Node) bool {
	switch n.Kind() {
	case "then":
		return leaves(n.Last())
	case "return", "next", "break":
		return true
	}
	return n.Field("method").Text() == "raise"
}

// test is a lowered condition, and what each outcome tells.
type test struct {
	value           ir.ExprID
	ifTrue, ifFalse []ir.Finding
}

func (l *lowerer) condition(n syntax.Node) test {
	switch n.Kind() {
	case "parenthesized_statements":
		if !n.Child(1).Exists() {
			return l.condition(n.Child(0))
		}
	case "unary":
		if n.Field("operator").Kind() == "defined?" { // its operand is not run
			return test{}
		}
		t := l.condition(n.Field("operand"))
		if n.Has("!") || n.Has("not") {
			return test{l.Literal(nilType), t.ifFalse, t.ifTrue}
		}
		return test{value: t.value}
	case "binary":
		return l.binary(n)
	case "call":
		value := l.call(n)
		name, call := n.Field("method").Text(), l.Exprs[value]
		if (name == "is_a?" || name == "kind_of?" || name == "instance_of?") && call.Kind == ir.Call && call.Items() != 0 && n.Field("receiver").Exists() {
			return instanceTest(l.Exprs[l.Plain(call.X())].X(), l.Builder.File.List(call.Items())[0])
		}
		return test{value: value}
	}
	return test{value: l.expr(n)}
}

func instanceTest(subject, class ir.ExprID) test {
	return test{
		ifTrue:  []ir.Finding{{Kind: ir.Narrowed, Subject: subject, By: class}},
		ifFalse: []ir.Finding{{Kind: ir.Excluded, Subject: subject, By: class}},
	}
}

func (l *lowerer) binary(n syntax.Node) test {
	left, operator, right := n.Field("left"), n.Field("operator"), n.Field("right")
	if kind := operator.Kind(); kind == "&&" || kind == "and" || kind == "||" || kind == "or" {
		first, both := l.condition(left), kind == "&&" || kind == "and"
		l.Branch(l.Between(operator, n), kind+" "+right.Text())
		known, second := first.ifFalse, test{}
		if both {
			known = first.ifTrue
		}
		l.scoped(ir.BlockScope, known, func() ir.ExprID {
			second = l.condition(right)
			return 0
		})
		if both {
			return test{value: second.value, ifTrue: append(first.ifTrue, second.ifTrue...)}
		}
		return test{value: l.Union(first.value, second.value), ifFalse: append(first.ifFalse, second.ifFalse...)}
	}
	x, y := l.expr(left), l.expr(right)
	switch operator.Kind() {
	case "===":
		if isConstantPath(left) {
			return instanceTest(y, x)
		}
	case "<<":
		l.Store(l.Index(x, 0), 0, y)
		return test{value: x}
	case "+", "|":
		return test{value: l.Operator(x, y)}
	case "-", "&", "*", "/", "%":
		return test{value: l.Call(l.Member(x, operator.Kind()), y)}
	}
	return test{}
}

func (l *lowerer) cases(n syntax.Node) ir.ExprID {
	subject, mark := l.expr(n.Field("value")), len(l.stack)
	for arm := range n.Children() {
		if arm.Kind() == "else" {
			l.push(l.arm(arm, nil))
		} else if arm.FieldName() != "value" {
			l.Branch(lower.Span(arm), arm.Field("pattern").Text())
			l.push(l.scoped(ir.BlockScope, nil, func() ir.ExprID { return l.caseArm(arm, subject) }))
		}
	}
	return l.Union(l.pop(mark)...)
}

func (l *lowerer) caseArm(arm syntax.Node, subject ir.ExprID) ir.ExprID {
	mark := len(l.stack)
	for pattern := range arm.Fields("pattern") {
		switch {
		case arm.Kind() != "when":
			l.push(l.pattern(pattern, subject))
		case isClassName(pattern.Child(0)):
			l.push(l.constant(pattern.Child(0)))
		default:
			l.statements(pattern)
		}
	}
	if classes := l.pop(mark); len(classes) > 0 && !l.inBody() {
		l.Assume(ir.Finding{Kind: ir.Narrowed, Subject: subject, By: l.Union(classes...)})
	}
	if guard := arm.Field("guard"); guard.Exists() {
		l.Branch(lower.Span(guard), guard.Child(0).Text())
		l.statements(guard)
	}
	return l.statements(arm.Field("body"))
}

// isClassName tells `Order` from `LIMIT`.
func isClassName(n syntax.Node) bool {
	text := n.Text()
	return isConstantPath(n) && text != "" && text[len(text)-1] >= 'a' && text[len(text)-1] <= 'z'
}

// pattern binds the names in a pattern, and returns the class that it demands, if any.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) ir.ExprID {
	switch n.Kind() {
	case "identifier":
		l.assignLocal(n.Text(), subject)
	case "constant", "scope_resolution":
		if isClassName(n) {
			return l.constant(n)
		}
	case "as_pattern":
		class := l.pattern(n.Field("value"), subject)
		l.assignLocal(n.Field("name").Text(), l.Cast(subject, class))
		return class
	case "keyword_pattern":
		key := textOf(n.Field("key"))
		if value := l.Index(subject, l.String(key)); n.Field("value").Exists() {
			l.pattern(n.Field("value"), value)
		} else {
			l.assignLocal(key, value)
		}
	case "array_pattern", "find_pattern", "hash_pattern", "alternative_pattern", "parenthesized_pattern", "splat_parameter", "hash_splat_parameter":
		for part := range n.Children() {
			if n.Kind() == "hash_pattern" {
				l.pattern(part, subject)
			} else {
				l.pattern(part, 0)
			}
		}
		return l.pattern(n.Field("class"), 0)
	default:
		l.expr(n)
	}
	return 0
}

func (l *lowerer) rescue(n syntax.Node) ir.ExprID {
	classes := n.Field("exceptions")
	l.Branch(lower.Span(n), "rescue "+classes.Text())
	outer := l.rescued
	defer func() { l.rescued = outer }()
	l.rescued = l.Cast(0, l.Builtin("StandardError"))
	if classes.Exists() {
		l.rescued = l.Cast(0, l.Union(l.items(classes)...))
	}
	return l.scoped(ir.BlockScope, nil, func() ir.ExprID {
		if variable := n.Field("variable"); variable.Exists() {
			l.assign(variable.Child(0), l.rescued, false)
		}
		return l.statements(n.Field("body"))
	})
}
