package php

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	condition, body = lower.Field("condition"), lower.Field("body")
	otherwise       = lower.Field("alternative")
	forEach         = lower.ForEach{Target: lower.Itself, Body: body}
)

var forms = lower.Forms{
	"compound_statement":           lower.Block{},
	"colon_block":                  lower.Block{},
	"sequence_expression":          lower.Block{Valued: lower.Always},
	"parenthesized_expression":     lower.Inner(lower.Last),
	"error_suppression_expression": lower.Inner(lower.Last),
	"clone_expression":             lower.Inner(lower.Last),
	"by_ref":                       lower.Inner(lower.Last),
	"argument":                     lower.Inner(lower.Last),
	"else_clause":                  lower.Inner(body),
	"if_statement":                 lower.If{Cond: condition, Then: body, Else: otherwise},
	"else_if_clause":               lower.If{Cond: condition, Then: body, Else: lower.By(nextClause)},
	"conditional_expression":       lower.If{Cond: condition, Then: body, Else: otherwise, Valued: true, Elvis: true},
	"do_statement":                 lower.Loop{Cond: condition, Body: body, TestsLast: true},
	"for_statement":                lower.Loop{Init: lower.Field("initialize"), Cond: condition, Post: lower.Field("update"), Body: lower.By(loopBody)},
	"switch_statement":             lower.Switch{Subject: condition, Cases: body, Breaks: true},
	"case_statement":               lower.Case{Label: lower.Field("value"), FallsThrough: true},
	"default_statement":            lower.Case{FallsThrough: true},
	"match_expression":             lower.Switch{Subject: condition, Cases: body, Exhaustive: true},
	"match_conditional_expression": lower.Case{Label: lower.Field("conditional_expressions"), Valued: true},
	"match_default_expression":     lower.Case{Valued: true},
	"try_statement":                lower.Try{},
	"catch_clause":                 lower.Catch{Target: lower.Itself, Body: body},
	"finally_clause":               lower.Finally{},
	"return_statement":             lower.Return{Value: lower.First},
	"throw_expression":             lower.Raise{Value: lower.First},
	"goto_statement":               lower.Goto{Label: lower.First},
	"named_label_statement":        lower.Labelled{Label: lower.First},
	"unary_op_expression":          lower.Unary{Operand: lower.Last},
	"float":                        lower.Scalar(numberType),
	"null":                         lower.Scalar(nullType),
	"boolean":                      lower.Scalar(nullType), // `false` stands for "none" as often, and has no members either
	"use_declaration":              lower.Skip{},
	"declare_directive":            lower.Skip{},
	"text_interpolation":           lower.Skip{},
}

// nextClause returns the `elseif` or the `else` that follows a clause, past any HTML.
func nextClause(n syntax.Node) syntax.Node {
	for n = n.Next(); n.Exists() && n.FieldName() != "alternative"; {
		n = n.Next()
	}
	return n
}

// loopBody returns the body of a `for`. In `for (…): … endfor`, the colon stands for it.
func loopBody(n syntax.Node) syntax.Node {
	if colon := n.Find(":"); colon.Exists() {
		return colon
	}
	return n.Field("body")
}

// Node implements lower.Host. Broken source can put a declaration or a statement anywhere.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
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
		l.enumCase(n)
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
		l.bindVariable(n.Field("name").Text(), l.Node(n.Field("value")))
	case "unset_statement":
		for target := range n.Children() {
			if target.Kind() == "variable_name" {
				l.Receive(target, l.Scalar(nullType, "null"))
			} else {
				l.Eval(l.Call(l.Builtin("unset"), l.Node(target)))
			}
		}
	case "expression_statement":
		return l.expressionStatement(n)
	case "echo_statement", "print_intrinsic":
		l.assertions(n)
		return l.construct("echo", n)
	case "exit_statement":
		l.exit(n)
	case "return_statement", "if_statement":
		l.assertions(n)
		l.Lower(n)
	case "while_statement":
		l.Loop()
		l.Decide(n.Field("condition"), false)
		l.assertions(n) // of what the condition assigns
		l.Statement(n.Field("body"))
		l.End()
	case "foreach_statement":
		l.assertions(n)
		forEach.Over(&l.File, n, l.Node(n.Child(0)))
	case ":":
		for statement := range n.Parent().Fields("body") {
			l.Statement(statement)
		}
	case "break_statement", "continue_statement":
		l.jump(n)
	default:
		return l.expr(n)
	}
	return 0
}

// Value implements lower.Host. No bare name stands for a function.
func (l *lowerer) Value(n syntax.Node) ir.ExprID { return l.Node(n) }

// Match implements lower.Host. In `match (true)`, each label is a condition.
func (l *lowerer) Match(label syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	if label.Kind() == "match_condition_list" {
		for each := range label.Children() {
			if next := l.Match(each, subject); test == 0 {
				test = next
			} else {
				test = l.Binary(ir.Or, test, next)
			}
		}
		return test
	}
	if subject == l.Scalar(nullType, "true") {
		return l.Node(label)
	}
	return l.Binary(ir.Equal, subject, l.Node(label))
}

// jump lowers `break 2` and its kin. A `switch` counts as a loop, so `continue` leaves it.
func (l *lowerer) jump(n syntax.Node) {
	levels, _ := strconv.Atoi(l.Unwrapped(n.Child(0)).Text())
	to, around := ir.Aim{Skip: max(levels-1, 0)}, n
	for around.Exists() && around.Kind() != "switch_statement" && !isLoop(around.Kind()) {
		around = around.Parent()
	}
	if n.Kind() == "break_statement" || to.Skip == 0 && !isLoop(around.Kind()) {
		l.Break(to, 0)
	} else {
		l.Continue(to)
	}
}

func isLoop(kind string) bool {
	return kind == "for_statement" || kind == "foreach_statement" || kind == "while_statement" || kind == "do_statement"
}

// construct lowers what is written like a call of a function, but is none, and so has no site: `isset($a)`.
func (l *lowerer) construct(keyword string, operands syntax.Node) ir.ExprID {
	height := l.Height()
	for ; operands.Exists(); operands = operands.Find("sequence_expression") {
		for operand := range operands.Children() {
			if operand.Kind() != "sequence_expression" {
				l.Push(l.Node(operand))
			}
		}
	}
	return l.Cast(l.Call(l.Builtin(keyword), l.Pop(height)...), l.Builtin(numberType))
}

func (l *lowerer) exit(operands syntax.Node) {
	l.Eval(l.construct("exit", operands))
	l.Halt()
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
				l.bindVariable(name, l.Cast(l.variable(name), typ)).Pos = 0
			}
		}
	}
	return unnamed
}

func (l *lowerer) expressionStatement(n syntax.Node) ir.ExprID {
	x, typ := n.Child(0), l.assertions(n)
	if before := bytes.TrimRight(l.src[:min(int(n.Start()), len(l.src))], " \t\r\n"); bytes.HasSuffix(before, []byte("<?=")) {
		return l.Call(l.Builtin(ir.Unescaped), l.Node(x))
	} else if x.Kind() != "assignment_expression" {
		return l.Node(x)
	}
	value := l.Node(x.Field("right"))
	if typ != 0 && x.Field("left").Kind() == "variable_name" {
		value = l.Cast(value, typ)
	}
	l.Receive(x.Field("left"), value)
	l.assertions(n) // a comment may describe what is read, or what is assigned
	return 0
}
