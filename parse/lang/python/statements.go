package python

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
)

var forms = lower.Forms{
	"block":                    lower.Block{},
	"parenthesized_expression": lower.Inner(lower.First),
	"if_statement":             lower.If{Cond: condition, Then: then, Else: otherwise},
	"elif_clause":              lower.If{Cond: condition, Then: then, Else: lower.Following},
	"else_clause":              lower.Inner(body),
	"conditional_expression":   lower.If{Then: lower.First, Cond: lower.Child(1), Else: lower.Child(2), Valued: true},
	"while_statement":          lower.Loop{Cond: condition, Body: body, Else: otherwise},
	"for_statement":            lower.ForEach{Target: left, Items: right, Body: body, Else: otherwise},
	"case_clause":              lower.Case{Label: lower.First, Guard: lower.Field("guard"), IsDefault: matchesAll},
	"case_pattern":             lower.Skip{}, // Match takes all those of a clause at once
	"if_clause":                lower.Inner(lower.First),
	"try_statement":            lower.Try{StaysAfter: followsDefinition},
	"except_clause":            lower.Catch{Target: lower.Itself, Body: lower.Kind("block")},
	"finally_clause":           lower.Finally{},
	"return_statement":         lower.Return{Value: lower.First},
	"break_statement":          lower.Break{},
	"continue_statement":       lower.Continue{},
	"boolean_operator":         lower.Binary{Left: left, Right: right},
	"binary_operator":          lower.Binary{Left: left, Right: right},
	"unary_operator":           lower.Unary{Operand: lower.First},
	"not_operator":             lower.Unary{Operand: lower.First},
	"string":                   lower.Text{Delimiters: lower.Quoted, Hole: hole, Unescape: unescape},
	"true":                     lower.Scalar("bool"),
	"false":                    lower.Scalar("bool"),
	"none":                     lower.Scalar(noneType),
	"future_import_statement":  lower.Skip{},
	"parameters":               lower.Skip{},
}

// Node implements lower.Host.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "expression_statement":
		for x := range n.Children() {
			if x.Kind() != "string" || x.Has("interpolation") { // else it is documentation
				l.Eval(l.Node(x))
			}
		}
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
	case "if_statement":
		l.noteScript(n.Field("condition"))
		l.Lower(n)
	case "with_statement":
		l.asyncWith = n.Has("async")
		l.Statements(n)
	case "match_statement":
		lower.Switch{Cases: body}.On(&l.File, n, l.row(n, "subject"))
	case "raise_statement":
		l.raise(n)
	case "assert_statement":
		test := l.Node(n.Child(0))
		l.Statement(n.Child(1))
		l.Assert(test)
	case "global_statement", "nonlocal_statement":
		for name := range n.Children() {
			if l.Name(name.Text()); l.body != moduleBody {
				l.outer = append(l.outer, name.Text())
			}
		}
	case "delete_statement":
		l.unset(n.Child(0))
	case "type_alias_statement":
		l.typeStatement(n)
	default:
		return l.expr(n)
	}
	return 0
}

// followsDefinition reports whether an `else` comes after a handler that declares something.
// Declarations of one name are numbered as they are lowered, which must be as they are written.
func followsDefinition(clause syntax.Node) bool {
	if clause.Kind() != "else_clause" {
		return false
	}
	for handler := clause.Previous(); handler.Exists() && handler.FieldName() != "body"; handler = handler.Previous() {
		for n := range handler.Descendants() {
			if kind := n.Kind(); kind == "function_definition" || kind == "class_definition" || kind == "lambda" {
				return true
			}
		}
	}
	return false
}

// noteScript notes a test of whether the file is the main program.
func (l *lowerer) noteScript(condition syntax.Node) {
	if text := condition.Text(); l.body == moduleBody && strings.Contains(text, "__name__") && strings.Contains(text, "__main__") {
		l.hint(ir.RunsAsScript, "")
		if !strings.Contains(text, "!=") {
			l.Mark(ir.ProgramStart, 0, lower.Span(condition))
		}
	}
}

// handler lowers what an `except` clause catches, and binds the name for it.
func (l *lowerer) handler(n syntax.Node) {
	alias, height := n.Field("alias"), l.Height()
	for class := range n.Fields("value") {
		if class.Kind() == "as_pattern" {
			class, alias = class.Child(0), class.Field("alias").Child(0)
		}
		l.Push(l.classes(l.Node(class)))
	}
	if classes := l.Pop(height); n.Has("*") {
		l.caught[n] = l.Cast(0, l.Builtin("ExceptionGroup"))
	} else if len(classes) > 0 {
		l.caught[n] = l.Cast(0, l.Union(classes...))
	}
	if l.assign(alias, ir.Hoist, 0, l.caught[n]); alias.Kind() == "identifier" {
		l.Binds[len(l.Binds)-1].Flags |= ir.Unbound // the clause's end deletes it
	}
}

func (l *lowerer) raise(n syntax.Node) {
	operand := n.Child(0)
	if operand.Kind() == "expression_list" { // Python 2: `raise Class, argument`
		for extra := range operand.Children() {
			if extra != operand.Child(0) {
				l.Eval(l.Value(extra))
			}
		}
		operand = operand.Child(0)
	}
	raised := l.Node(operand)
	switch operand.Kind() {
	case "identifier", "attribute":
		l.Site(ir.ImpliedSite, l.Call(l.Meta(raised)), lower.Span(calleeName(operand)))
	case "":
		around := n
		for around.Exists() && around.Kind() != "except_clause" && around.Kind() != "function_definition" {
			around = around.Parent()
		}
		raised = l.caught[around]
	}
	l.Eval(l.Node(n.Field("cause")))
	l.Raise(raised, lower.Span(n))
}
