package ruby

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	condition, body = lower.Field("condition"), lower.Field("body")
	then, otherwise = lower.Field("consequence"), lower.Field("alternative")
	sequence        = lower.Block{Valued: lower.Always}
	conditional     = lower.If{Cond: condition, Then: then, Else: otherwise, Valued: true}
)

var forms = lower.Forms{
	"then":                     sequence,
	"in":                       sequence,
	"interpolation":            sequence,
	"parenthesized_statements": sequence,
	"do":                       lower.Block{},
	"if":                       conditional,
	"elsif":                    conditional,
	"conditional":              conditional,
	"unless":                   lower.If{Cond: condition, Then: then, Else: otherwise, Valued: true, Negated: true},
	"if_modifier":              lower.If{Cond: condition, Then: body, Valued: true},
	"unless_modifier":          lower.If{Cond: condition, Then: body, Valued: true, Negated: true},
	"while":                    lower.Loop{Cond: condition, Body: body},
	"until":                    lower.Loop{Cond: condition, Body: body, Negated: true},
	"for":                      lower.ForEach{Target: lower.Field("pattern"), Items: lower.Field("value"), Body: body},
	"case":                     lower.Switch{Subject: lower.Field("value"), Cases: lower.Itself},
	"case_match":               lower.Switch{Subject: lower.Field("value"), Cases: lower.Itself, Exhaustive: true},
	"when":                     lower.Case{Label: lower.Field("pattern"), Valued: true},
	"in_clause":                lower.Case{Label: lower.Field("pattern"), Guard: lower.Field("guard"), IsDefault: isWildcard, Valued: true},
	"else":                     lower.Case{Valued: true}, // Node takes any other
	"if_guard":                 lower.Inner(condition),
	"rescue":                   lower.Catch{Target: lower.Itself, Body: body},
	"ensure":                   lower.Finally{},
	"float":                    lower.Scalar("Float"),
	"rational":                 lower.Scalar(""),
	"complex":                  lower.Scalar(""),
	"nil":                      lower.Scalar(nilType),
	"true":                     lower.Scalar(nilType),
	"false":                    lower.Scalar(nilType),
	"string":                   quoted,
	"delimited_symbol":         quoted,
	"bare_string":              word,
	"bare_symbol":              word,
	"undef":                    lower.Skip{},
}

func isWildcard(pattern syntax.Node) bool { return pattern.Text() == "_" }

// control lowers branches, loops and jumps. Of any other node it lowers the children.
func (l *lowerer) control(n syntax.Node) ir.ExprID {
	switch kind := n.Kind(); kind {
	case "else", "begin", "body_statement", "block_body":
		return l.statements(n)
	case "if_modifier", "unless_modifier":
		l.foresee(n.Field("body"))
	case "while_modifier", "until_modifier":
		l.foresee(n.Field("body"))
		return lower.Loop{Cond: condition, Body: body, Negated: kind == "until_modifier", TestsLast: n.Field("body").Kind() == "begin"}.Lower(&l.File, n)
	case "unless_guard":
		return l.Unary(ir.Not, l.Node(n.Field("condition")))
	case "match_pattern":
		l.Assert(l.Match(n.Field("pattern"), l.Node(n.Field("value"))))
		return 0
	case "test_pattern":
		return l.Match(n.Field("pattern"), l.Node(n.Field("value")))
	case "rescue_modifier":
		l.Try()
		l.Give(l.Node(n.Field("body")))
		l.Arm()
		l.When(0, n.Find("rescue").Text())
		l.Give(l.Node(n.Field("handler")))
		return l.End()
	case "retry":
		l.Goto(l.retried)
		return 0
	case "return", "next", "break", "redo":
		l.jump(n)
		return 0
	}
	return l.Lower(n)
}

// statements lowers the children of n, and returns the value of the last, or of a handler.
func (l *lowerer) statements(n syntax.Node) ir.ExprID {
	if !n.Has("rescue") && !n.Has("ensure") {
		return sequence.Lower(&l.File, n)
	}
	defer func(rescued ir.ExprID, retried string) { l.rescued, l.retried = rescued, retried }(l.rescued, l.retried)
	if first := n.Find("rescue"); first.Exists() && strings.Contains(n.Text()[first.Start()-n.Start():], "retry") {
		l.retried = "retry" + strconv.Itoa(int(first.Span().Line))
		l.Label(l.retried)
	}
	return lower.Try{Valued: true}.Lower(&l.File, n)
}

// run lowers the code of a method or a block, whose last value is its result.
func (l *lowerer) run(code syntax.Node) {
	if value := l.Node(code); value != 0 {
		defer l.Resume(l.Within(code.Last().Text()))
		l.Return(value)
	}
}

// foresee makes the variable of `x = 1 if x` known to the condition, though that runs first.
func (l *lowerer) foresee(assignment syntax.Node) {
	if left := assignment.Field("left"); assignment.Kind() == "assignment" && left.Kind() == "identifier" {
		if _, known := l.locals[left.Text()]; !known {
			l.locals[left.Text()] = l.Current()
		}
	}
}

// jump lowers `return`, and the jumps that are for the loop or else the block around them.
func (l *lowerer) jump(n syntax.Node) {
	var value ir.ExprID
	if values := l.Values(n.Child(0)); len(values) == 1 {
		value = values[0]
	} else if len(values) > 1 {
		value = l.Tuple(values...)
	}
	switch kind, looping := n.Kind(), inLoop(n); {
	case kind == "return":
		l.ReturnFrom(l.returns, value)
	case kind == "break" && looping:
		l.Break(ir.Aim{}, value)
	case kind == "next" && !looping:
		l.Return(value)
	case kind == "break":
		l.Eval(value)
		l.Break(ir.Aim{}, 0)
	default:
		l.Eval(value)
		l.Continue(ir.Aim{})
	}
}

func inLoop(n syntax.Node) bool {
	for ; n.Exists(); n = n.Parent() {
		switch n.Kind() {
		case "do", "while_modifier", "until_modifier":
			return true
		case "block", "do_block":
			return false
		}
	}
	return false
}

// Match implements lower.Host.
func (l *lowerer) Match(n syntax.Node, subject ir.ExprID) ir.ExprID {
	switch n.Kind() {
	case "pattern": // of a `when`, which binds nothing
		if !n.Parent().Parent().Field("value").Exists() {
			return l.Node(n.Child(0))
		}
		return l.compared(n.Child(0), subject)
	case "identifier":
		l.assignLocal(n.Text(), subject)
		return 0
	case "parenthesized_pattern":
		return l.Match(n.Child(0), subject)
	case "variable_reference_pattern", "expression_reference_pattern":
		return l.compared(n.Child(0), subject)
	case "as_pattern":
		test := l.Match(n.Field("value"), subject)
		if x := l.Exprs[test]; x.Op == ir.IsA {
			subject = l.Cast(subject, x.Y())
		}
		l.assignLocal(n.Field("name").Text(), subject)
		return test
	case "keyword_pattern":
		key := textOf(n.Field("key"))
		value := l.Index(subject, l.String(key))
		if n.Field("value").Exists() {
			return l.Match(n.Field("value"), value)
		}
		l.assignLocal(key, value)
		return 0
	case "splat_parameter", "hash_splat_parameter":
		l.assignLocal(n.Field("name").Text(), subject)
		return 0
	case "array_pattern", "find_pattern", "hash_pattern", "alternative_pattern":
		return l.matchParts(n, subject)
	}
	return l.compared(n, subject)
}

func (l *lowerer) matchParts(n syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	op, position := ir.And, 0
	if n.Kind() == "alternative_pattern" {
		op = ir.Or
	}
	for part := range n.Children() {
		matched := subject
		switch {
		case op == ir.Or, n.Kind() == "hash_pattern", part.FieldName() == "class":
		case part.Kind() == "splat_parameter":
			position = -1
		case position < 0:
			matched = l.Elem(subject)
		default:
			matched = l.Part(subject, position)
			position++
		}
		if next := l.Match(part, matched); test == 0 {
			test = next
		} else if next != 0 {
			test = l.Binary(op, test, next)
		}
	}
	return test
}

// compared lowers the test `n === subject`.
func (l *lowerer) compared(n syntax.Node, subject ir.ExprID) ir.ExprID {
	return l.caseEquality(l.Node(n), subject, isClassName(n))
}

func (l *lowerer) caseEquality(pattern, subject ir.ExprID, isClass bool) ir.ExprID {
	switch x := l.Exprs[pattern]; {
	case isClass:
		return l.ProvesType(l.Binary(ir.IsA, subject, pattern), subject, pattern)
	case x.Kind == ir.Spread:
		return l.Binary(ir.In, subject, x.X())
	case x.Kind == ir.String || x.Kind == ir.Integer || x.Kind == ir.Scalar:
		return l.Binary(ir.Equal, subject, pattern)
	}
	return l.Binary(ir.Matches, subject, pattern)
}

// isClassName tells `Order` from `LIMIT`.
func isClassName(n syntax.Node) bool {
	text := n.Text()
	return isConstantPath(n) && text != "" && text[len(text)-1] >= 'a' && text[len(text)-1] <= 'z'
}

// rescue lowers the classes that a handler takes, and binds its variable.
func (l *lowerer) rescue(n syntax.Node) {
	if classes := n.Field("exceptions"); classes.Exists() {
		l.rescued = l.Cast(0, l.Union(l.Values(classes)...))
	} else {
		l.rescued = l.Cast(0, l.Builtin("StandardError"))
	}
	if variable := n.Field("variable"); variable.Exists() {
		l.Receive(variable.Child(0), l.rescued)
	}
}
