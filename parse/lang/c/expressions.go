package c

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Value implements lower.Host.
func (l *lowerer) Value(n syntax.Node) ir.ExprID {
	x, name := l.Node(n), n
	for kind := n.Kind(); kind == "parenthesized_expression" || kind == "pointer_expression" || kind == "cast_expression"; kind = name.Kind() {
		name = name.Last()
	}
	isTested := n.Parent().Kind() == "binary_expression" // by && or ||, which give no operand
	if name.Kind() == "identifier" && (!l.inBody || !l.Locals[name.Text()]) && !isTested {
		if named := l.pointer(x); l.Exprs[named].Kind == ir.Name {
			l.Site(ir.ReferenceSite, named, l.spanOf(name))
		}
	}
	return x
}

// pointer returns what x is reached through: p for `*p`, `&p`, `p[i]` and `*(T *)(p + 1)`.
func (l *lowerer) pointer(x ir.ExprID) ir.ExprID {
	for {
		e := l.Exprs[x]
		if e.Kind != ir.Cast && e.Op != ir.Dereference && e.Op != ir.AddressOf && e.Op != ir.Add && e.Op != ir.Subtract {
			return x
		}
		x = e.X()
	}
}

func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	l.claim(n)
	switch n.Kind() {
	case "identifier":
		if n.Text() == lex.PastedName || n.Text() == "" {
			return 0
		}
		return l.joined(l.Name(n.Text()), n)
	case "number_literal":
		return l.literal(n)
	case "field_expression":
		return l.Member(l.Node(n.Field("argument")), n.Field("field").Text())
	case "call_expression":
		return l.joined(l.call(n), n)
	case "comma_expression":
		l.Eval(l.Node(n.Field("left")))
		return l.Node(n.Field("right"))
	case "subscript_expression":
		return l.Unary(ir.Dereference, l.Binary(ir.Add, l.Node(n.Field("argument")), l.Node(n.Field("index"))))
	case "assignment_expression":
		return l.assignment(n)
	case "update_expression":
		return l.step(n)
	case "sizeof_expression", "alignof_expression":
		l.Node(n.Last())
		return l.Scalar("", l.first(n).Text)
	case "cast_expression":
		return l.cast(n)
	case "compound_literal_expression":
		d := l.typeName(n.Field("type"))
		return l.Cast(l.initializer(n.Field("value"), d.typ, d.dimensions), d.typ)
	case "initializer_list":
		return l.initializer(n, 0, 0)
	case "type_descriptor":
		l.typeName(n)
		return 0
	}
	if _, hasForm := forms[n.Kind()]; hasForm && n.HasError() {
		l.Statement(n.Find(syntax.ErrorKind))
	}
	return l.Lower(n)
}

// claim marks the token of the decision point that lowering n records, if there is one.
func (l *lowerer) claim(n syntax.Node) {
	switch n.Kind() {
	case "for_statement":
		l.first(n).Marks |= lex.Claimed
	case "binary_expression":
		l.first(n.Field("operator")).Marks |= lex.Claimed
	}
	if n.FieldName() == "condition" {
		for token := range n.Parent().All() {
			if kind := token.Kind(); kind == "if" || kind == "while" || kind == "?" {
				l.first(token).Marks |= lex.Claimed
			}
		}
	}
}

// literal lowers what the grammar is shown as 0.
func (l *lowerer) literal(n syntax.Node) ir.ExprID {
	switch i := l.indexAt(n.Start()); {
	case l.tokens.At(i).Marks&lex.Nested != 0:
		return l.nestedBlock(l.tokens.Inside(i))
	case l.tokens.Kind(i) == lex.StringLiteral:
		return l.Adjacent(0, l.tokens[i:l.endAt(n.Start())+1])
	case l.tokens.Kind(i) == lex.Constant:
		return l.Constant(l.tokens, i)
	case l.tokens.At(i).IsSpecifier(): // a type that is given to a macro
		end := i + 1
		for end < len(l.tokens) && l.tokens[end].Marks&lex.Hidden != 0 && !l.tokens.Is(end, ",") {
			end = l.tokens.Skip(end)
		}
		return l.Sweep(l.tokens[i:end], l.Progress())
	}
	return 0
}

// joined returns x, the value of the macro n, with any strings that follow it.
func (l *lowerer) joined(x ir.ExprID, n syntax.Node) ir.ExprID {
	if next := l.indexAt(n.End()-1) + 1; l.startsString(next) {
		return l.Adjacent(x, l.tokens[next:l.endAt(n.End()-1)+1])
	}
	return x
}

// nestedBlock lowers the block of a statement expression, and returns its value.
func (l *lowerer) nestedBlock(block lex.Tokens) ir.ExprID {
	around := l.excerpt
	l.excerpt = excerpt{}
	l.Block()
	last := l.body(l.parse("", block, "", inBlock))
	l.Leave()
	l.excerpt = around
	return last
}

func (l *lowerer) typeName(n syntax.Node) declared {
	return l.declarator(n.Field("declarator"), l.specifier(n.Field("type"), ""))
}

func (l *lowerer) cast(n syntax.Node) ir.ExprID {
	descriptor, operand := n.Field("type"), n.Field("value")
	typ := l.typeName(descriptor).typ
	value := l.Node(operand)
	if descriptor.Last().Kind() == "type_identifier" && operand.Kind() == "parenthesized_expression" {
		// The grammar cannot tell `(type)(x)` from `(function)(x)`.
		l.Site(ir.ImpliedSite, l.Call(l.Name(descriptor.Text()), value), lex.SpanOf(l.first(descriptor), l.last(n)))
	}
	if typ == 0 {
		return value
	}
	return l.Cast(value, typ)
}

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	name, kind := function, ir.CallSite
	for name.Kind() == "parenthesized_expression" || name.Kind() == "pointer_expression" {
		name = name.Last()
	}
	callee := l.Node(function)
	for e := l.Exprs[callee]; e.Op == ir.Dereference || e.Op == ir.AddressOf || e.Op == ir.Add; e = l.Exprs[callee] {
		if e.Op == ir.Add {
			l.Eval(e.Y())
		}
		callee = e.X() // a call is known by the name of its pointer or its table
	}
	if name.Kind() == "field_expression" {
		name = name.Field("field")
	} else if before := l.tokens.At(l.indexAt(name.Start()) - 1); before.Text == "." || before.Text == "->" {
		callee = l.Member(0, name.Text()) // an error has cut off its receiver
	}
	// `(name)(x)` is more often a cast.
	mayCast := function.Kind() == "parenthesized_expression" && function.Child(0).Kind() == "identifier" &&
		!l.Locals[name.Text()] && arguments.Child(0).Exists() && !arguments.Child(1).Exists()
	if mayCast || callee == 0 {
		kind = ir.ImpliedSite
	}
	args := l.Values(arguments)
	l.first(name).Marks |= lex.Claimed
	return l.Site(kind, l.Call(callee, args...), lex.SpanOf(l.first(name), l.last(n)))
}

func (l *lowerer) assignment(n syntax.Node) ir.ExprID {
	target, operator := l.Node(n.Field("left")), n.Field("operator").Text()
	if operator != "=" {
		op := ir.BinaryOp(strings.TrimSuffix(operator, "="))
		l.assign(target, op, l.Binary(op, target, l.Node(n.Field("right"))))
		return target
	}
	value := l.Value(n.Field("right"))
	l.assign(target, ir.NoOp, value)
	return value
}

func (l *lowerer) step(n syntax.Node) ir.ExprID {
	target, op := l.Node(n.Field("argument")), ir.Add
	if n.Has("--") {
		op = ir.Subtract
	}
	l.assign(target, op, l.Binary(op, target, l.Scalar("", "1")))
	return target
}

// assign gives a value to a target. A variable stands for what it points to, so it gets
// that value too, beside its own.
func (l *lowerer) assign(target ir.ExprID, op ir.Op, value ir.ExprID) {
	l.Assign(target, op, value)
	if variable := l.pointer(target); variable != target && op == ir.NoOp && l.Exprs[variable].Kind == ir.Name {
		l.Assign(variable, ir.Into, value)
	}
}
