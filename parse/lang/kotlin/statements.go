package kotlin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	condition  = lower.By(func(n syntax.Node) syntax.Node { return after(n, "(") })
	body       = lower.Kind("control_structure_body")
	entryLabel = lower.Where(func(n syntax.Node) bool { return n.Kind() == "when_condition" && !isGuard(n) })
	entryGuard = lower.Where(isGuard)
	loopLabel  = lower.By(labelOf)
	binary     = lower.Binary{Left: lower.By(first), Right: lower.By(last)}
	assignment = lower.Assign{Left: binary.Left, Right: binary.Right, GivesTarget: true}
	choice     = lower.If{Cond: condition, Then: lower.By(func(n syntax.Node) syntax.Node { return after(n, ")") }), Else: lower.By(otherwise)}
)

var forms = lower.Forms{
	"if_expression":             choice,
	"while_statement":           lower.Loop{Label: loopLabel, Cond: condition, Body: body},
	"do_while_statement":        lower.Loop{Label: loopLabel, Cond: condition, Body: body, TestsLast: true},
	"for_statement":             lower.ForEach{Label: loopLabel, Target: lower.Itself, Items: lower.After("in"), Body: body},
	"catch_block":               lower.Catch{Target: lower.Itself, Body: lower.Kind("statements")},
	"finally_block":             lower.Finally{},
	"additive_expression":       binary,
	"multiplicative_expression": binary,
	"comparison_expression":     binary,
	"equality_expression":       binary,
	"conjunction_expression":    binary,
	"disjunction_expression":    binary,
	"elvis_expression":          binary,
	"integer_literal":           lower.Scalar("int"),
	"hex_literal":               lower.Scalar("int"),
	"bin_literal":               lower.Scalar("int"),
	"long_literal":              lower.Scalar("long"),
	"character_literal":         lower.Scalar("char"),
	"boolean_literal":           lower.Scalar("boolean"),
	"null":                      lower.Scalar("null"),
	"getter":                    lower.Skip{},
	"setter":                    lower.Skip{},
	"user_type":                 lower.Skip{},
}

// labelOf returns the label of a loop, which the grammar puts beside it.
func labelOf(loop syntax.Node) syntax.Node {
	if written := loop.Previous(); written.Kind() == "label" {
		return written
	}
	return syntax.Node{}
}

// otherwise returns the `else` of n, or the `if` that is all of that.
func otherwise(n syntax.Node) syntax.Node {
	if n = after(n, "else"); first(n).Kind() == "if_expression" {
		return first(n)
	}
	return n
}

// Node implements lower.Host.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	return l.node(n, !isBody(n) && !isBody(n.Parent()))
}

// Value implements lower.Host.
func (l *lowerer) Value(n syntax.Node) ir.ExprID { return l.node(n, true) }

func isBody(n syntax.Node) bool {
	return n.Kind() == "statements" || n.Kind() == "control_structure_body"
}

// node lowers n, whose value may be used or not. Broken source can put a declaration or a statement anywhere.
func (l *lowerer) node(n syntax.Node, used bool) ir.ExprID {
	switch n.Kind() {
	case "package_header":
		names := segments(n)
		for _, part := range names {
			l.Namesake(part)
		}
		l.Package = l.Str(strings.Join(names, "."))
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
		l.Initializer(n, l.inherited&ir.Static)
	case "annotation", "file_annotation":
		l.annotation(n)
	case "assignment":
		assignment.Lower(&l.File, n)
	case "jump_expression":
		l.jump(n)
	case "if_expression", "when_expression", "try_expression":
		return l.construct(n, used)
	case "statements", "control_structure_body":
		return l.run(n, used)
	default:
		return l.expr(n)
	}
	return 0
}

// run lowers the children of n, and returns the value of the last if that is used.
func (l *lowerer) run(n syntax.Node, used bool) ir.ExprID {
	var latest syntax.Node
	for child := range n.All() {
		if isOperand(child) {
			l.Statement(latest)
			latest = child
		}
	}
	if !used {
		l.Statement(latest)
		return 0
	} else if isBody(n) {
		defer l.Resume(l.Within(latest.Text()))
	}
	return l.Value(latest)
}

// construct lowers an `if`, a `when` or a `try`.
func (l *lowerer) construct(n syntax.Node, used bool) ir.ExprID {
	if l.InType() || n.Find("when_subject").Has("variable_declaration") { // its variables are no members, and end with it
		l.Block()
		defer l.Leave()
	}
	switch form := choice; n.Kind() {
	case "if_expression":
		form.Valued = used
		return form.Lower(&l.File, n)
	case "try_expression":
		return lower.Try{Valued: used}.Lower(&l.File, n)
	}
	head := n.Find("when_subject")
	subject := l.Value(cmp.Or(after(head, "="), after(head, "(")))
	if variable := head.Find("variable_declaration"); variable.Exists() {
		l.Receive(variable, subject)
		subject = l.Name(name(variable.Find("simple_identifier")))
	}
	l.If(subject)
	for entry := range n.Children() {
		if entry.Kind() == "when_entry" {
			lower.Case{Label: entryLabel, Filter: entryGuard, Body: body, Valued: used}.Match(&l.File, entry, subject)
		}
	}
	if used && !isBody(n.Parent()) { // as a lambda's last statement, it need not cover every value
		l.Exhaust()
	}
	return l.End()
}

// isGuard tells the guard of an entry from its labels. The grammar was shown it as one more of those.
func isGuard(n syntax.Node) bool {
	return n.Kind() == "when_condition" && n.Previous().Kind() == "," && strings.HasPrefix(n.Previous().Text(), "i")
}

// Match implements lower.Host.
func (l *lowerer) Match(n syntax.Node, subject ir.ExprID) ir.ExprID {
	switch n = first(n); {
	case n.Kind() == "type_test" || n.Kind() == "range_test":
		return l.check(n, subject)
	case subject == 0:
		return l.Value(n)
	}
	return l.Binary(ir.Equal, subject, l.Value(n))
}

// check lowers the `is T` or the `in xs` that n ends in.
func (l *lowerer) check(n syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	if isType(last(n)) {
		typ := l.typ(last(n))
		test = l.Proves(l.Binary(ir.IsA, subject, typ), ir.Finding{Kind: ir.Narrowed, Subject: subject, By: typ}, ir.Finding{})
	} else {
		test = l.Binary(ir.In, subject, l.Value(last(n)))
	}
	if n.Has("!is") || n.Has("!in") {
		return l.Unary(ir.Not, test)
	}
	return test
}

func (l *lowerer) declare(variable string, typ, value ir.ExprID) {
	l.locals[variable] = true
	l.Bind(ir.Declare, variable, typ, value)
}

// Receive implements lower.Host. It declares a variable, or each of a list with its component of value.
func (l *lowerer) Receive(n syntax.Node, value ir.ExprID) {
	switch n.Kind() {
	case "variable_declaration", "catch_block":
		l.declare(name(n.Find("simple_identifier")), l.typ(annotated(n)), value)
	case "for_statement", "property_declaration":
		l.Receive(cmp.Or(n.Find("variable_declaration"), n.Find("multi_variable_declaration")), value)
	default:
		for position, variable := range lower.Numbered(n) {
			l.Receive(variable, l.Call(l.Member(value, "component"+strconv.Itoa(position+1))))
		}
	}
}

func (l *lowerer) jump(n syntax.Node) {
	var to ir.Aim
	written, operand := n.Find("label"), last(n)
	if written.Exists() {
		to.Label = written.Text() + "@"
	}
	if !isOperand(operand) || operand == written {
		operand = syntax.Node{}
	}
	switch strings.TrimSuffix(first(n).Kind(), "@") {
	case "throw":
		l.Raise(l.Value(operand), lower.Span(n))
	case "break":
		l.Break(to, 0)
	case "continue":
		l.Continue(to)
	default:
		if lower.IsCapitalised(name(written)) { // the label spells the interface that the lambda is for
			l.Name(name(written))
		}
		l.ReturnFrom(l.returnedFrom(name(written)), l.Value(operand))
	}
}

// returnedFrom returns the function that a label names. A return without one leaves the lambdas around it too.
func (l *lowerer) returnedFrom(labelled string) ir.DeclID {
	for _, around := range slices.Backward(l.labels) {
		if d := l.Scopes[around.scope].Decl; l.Decl(d).Kind != ir.Function {
			break
		} else if labelled == "" && !around.lambda || labelled != "" && around.name == labelled {
			return d
		}
	}
	return l.Current()
}
