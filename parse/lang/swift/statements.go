package swift

import (
	"bytes"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var firstPattern = lower.By(lower.Kind("switch_pattern").Of)

// The grammar leaves conditions and handlers flat, so those have no forms.
var forms = lower.Forms{
	"switch_statement":       lower.Switch{Subject: lower.Field("expr"), Cases: lower.Itself, Breaks: true, Exhaustive: true},
	"switch_entry":           lower.Case{Label: firstPattern, Body: lower.Kind("statements"), Valued: true},
	"integer_literal":        lower.Scalar("Int"),
	"hex_literal":            lower.Scalar("Int"),
	"oct_literal":            lower.Scalar("Int"),
	"bin_literal":            lower.Scalar("Int"),
	"real_literal":           lower.Scalar("Double"),
	"boolean_literal":        lower.Scalar("Bool"),
	"nil":                    lower.Scalar("nil"),
	"regex_literal":          lower.Scalar(""),
	"where_clause":           lower.Inner(lower.Last),
	"modifiers":              lower.Skip{},
	"attribute":              lower.Skip{},
	"directive":              lower.Skip{},
	"availability_condition": lower.Skip{},
	"operator_declaration":   lower.Skip{},
	"macro_declaration":      lower.Skip{},
}

// statement lowers a declaration or a statement, and leaves other nodes to their forms.
func (l *lowerer) statement(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "import_declaration":
		l.importClause(n)
	case "class_declaration", "protocol_declaration":
		l.class(n)
	case "function_declaration", "protocol_function_declaration", "init_declaration", "deinit_declaration", "subscript_declaration":
		l.function(n)
	case "property_declaration", "protocol_property_declaration":
		l.variables(n)
	case "typealias_declaration", "associatedtype_declaration":
		l.alias(n)
	case "enum_entry":
		l.enumCases(n)
	case "assignment":
		l.assignment(n)
	case "statement_label":
		l.Label(strings.TrimSuffix(n.Text(), ":"))
	case "if_statement", "do_statement":
		return l.choice(n)
	case "guard_statement":
		l.If(0)
		l.BareArm()
		l.conditions(n)
		l.Arm()
		l.statements(n.Find("statements"))
		if last := l.Stmts[len(l.Stmts)-1].Kind; last < ir.ReturnStmt || last > ir.ContinueStmt { // it may not run on
			l.Halt()
		}
		l.End()
	case "for_statement", "while_statement", "repeat_while_statement":
		l.loop(n)
	case "control_transfer_statement":
		l.transfer(n)
	default:
		return l.Lower(n)
	}
	return 0
}

// statements lowers the children of n. The branches of an #if are arms, and what follows a
// `defer` is the code of a Try that ends with it.
func (l *lowerer) statements(n syntax.Node) {
	var open []syntax.Node // each is a defer, or absent for an #if
	before := lower.Previous(n)
	for before.Kind() == "directive" {
		before = lower.Previous(before)
	}
	for child := range n.Children() {
		if child.Kind() == "directive" {
			continue
		}
		// Directives are read from the source, since the grammar misplaces them and a repair drops them.
		for line := range bytes.Lines(l.src[min(before.End(), child.Start()):child.Start()]) {
			open = l.directive(bytes.TrimSpace(line), open)
		}
		if before = child; child.Child(0).Text() == "defer" && l.Scope() != 0 {
			l.Try()
			open = append(open, child)
		} else {
			l.Statement(child)
		}
	}
	for len(open) > 0 {
		open = l.directive([]byte("#endif"), open)
	}
}

// directive starts or ends a branch of an #if, if a line says to, and returns what is then open.
func (l *lowerer) directive(line []byte, open []syntax.Node) []syntax.Node {
	is := func(word string) bool { return bytes.HasPrefix(line, []byte(word)) }
	if is("#if") {
		l.If(0)
		open = append(open, syntax.Node{})
	} else if !is("#else") && !is("#endif") {
		return open
	}
	for ; len(open) > 0 && open[len(open)-1].Exists(); open = open[:len(open)-1] {
		l.Finally()
		l.statements(open[len(open)-1].Last().Child(0).Find("statements"))
		l.End()
	}
	switch {
	case len(open) == 0:
	case is("#endif"):
		l.End()
		return open[:len(open)-1]
	default:
		if l.BareArm(); is("#if") || is("#elseif") {
			l.When(0, "")
		}
	}
	return open
}

// valued lowers statements, and returns their value if they are one expression.
func (l *lowerer) valued(n syntax.Node) ir.ExprID {
	if only := n.Child(0); !n.Child(1).Exists() && only.Child(0).Text() != "defer" {
		defer l.Resume(l.Within(only.Text()))
		return l.Value(only)
	}
	l.statements(n)
	return 0
}

func (l *lowerer) transfer(n syntax.Node) {
	switch operand := n.Last(); {
	case n.Has("throw_keyword"):
		l.Raise(l.Value(operand), lower.Span(n))
	case n.Has("break"):
		l.Break(ir.Aim{Label: operand.Text()}, 0)
	case n.Has("continue"):
		l.Continue(ir.Aim{Label: operand.Text()})
	case n.Has("yield"):
		l.Yield(l.Value(operand))
	default:
		l.Return(l.Value(operand))
	}
}

// choice lowers an `if` or a `do`, which a `break` may leave if it has a label.
func (l *lowerer) choice(n syntax.Node) ir.ExprID {
	if n.Previous().Kind() == "statement_label" {
		l.Switch(0)
		l.Arm()
		defer l.End()
	}
	if n.Kind() == "do_statement" {
		l.attempt(n)
		return 0
	}
	l.If(0)
	for l.Arm(); n.Exists(); {
		l.conditions(n)
		var next syntax.Node
		for child := range n.Children() {
			switch child.Kind() {
			case "else":
				l.Arm()
			case "statements":
				l.Give(l.valued(child))
			case "if_statement":
				if child.FieldName() == "" {
					next = child
				}
			}
		}
		n = next
	}
	return l.End()
}

// conditions lowers the clauses of an if, a guard or a while. Each is a test of its own.
func (l *lowerer) conditions(n syntax.Node) {
	var clause []syntax.Node
	depth := 0
	flush := func() {
		if len(clause) > 0 {
			l.When(l.clause(clause), l.Through(clause[0].Text(), clause[len(clause)-1].Text()))
		}
		clause = clause[:0]
	}
	for part := range n.All() {
		switch kind := part.Kind(); {
		case kind == "," && depth == 0:
			flush()
		case part.FieldName() == "condition" || part.FieldName() == "bound_identifier" || kind == syntax.ErrorKind || len(clause) > 0 && clause[len(clause)-1].Kind() == "=":
			if clause = append(clause, part); kind == "(" {
				depth++
			} else if kind == ")" {
				depth--
			}
		}
	}
	flush()
}

// clause lowers a test, `let x = value` or `case pattern = value`, and returns what must hold.
func (l *lowerer) clause(parts []syntax.Node) (test ir.ExprID) {
	equals := slices.IndexFunc(parts[:len(parts)-1], func(part syntax.Node) bool { return part.Kind() == "=" })
	switch first := parts[0].Kind(); {
	case first == "case" && equals > 0:
		return l.match(parts[:equals], l.Value(parts[equals+1]), false)
	case first != "value_binding_pattern" || len(parts) == 1:
		for _, part := range parts {
			test = l.Both(test, l.Node(part))
		}
		return test
	case equals < 0: // `if let x` binds nothing new, as an optional is what it wraps
		test = l.Node(parts[1])
	default:
		test = l.Value(parts[equals+1])
		l.match(parts[:equals], test, false)
	}
	return l.Binary(ir.NotEqual, test, l.Scalar("nil", "nil"))
}

func (l *lowerer) loop(n syntax.Node) {
	item, collection := n.Field("item"), n.Field("collection")
	items := l.Value(collection)
	l.Loop()
	switch n.Kind() {
	case "while_statement":
		l.conditions(n)
	case "for_statement":
		l.When(0, l.Through(item.Text(), collection.Text()))
		test := l.pattern(item, l.typed(l.Elem(items), l.typ(n.Find("type_annotation"))), !strings.HasPrefix(item.Text(), "case "))
		if filter := n.Find("where_clause"); filter.Exists() || test != 0 { // an item that fails is passed over
			l.Provided(l.Both(test, l.Node(filter)), filter.Text())
			l.BareArm()
			l.Continue(ir.Aim{})
			l.End()
		}
	}
	l.Block()
	l.statements(n.Find("statements"))
	l.Leave()
	if n.Kind() == "repeat_while_statement" {
		l.Next()
		l.conditions(n)
	}
	l.End()
}

// attempt lowers a `do` and its handlers.
func (l *lowerer) attempt(n syntax.Node) {
	l.Try()
	l.statements(n.Find("statements"))
	for handler := range n.Children() {
		if handler.Kind() != "catch_block" {
			continue
		}
		l.Arm()
		caught := handler.Field("error")
		if !caught.Exists() {
			l.Bind(ir.Declare, "error", l.Builtin("Error"), 0)
		}
		test := l.pattern(caught, l.Literal("Error"), false)
		l.When(l.Both(test, l.Node(handler.Find("where_clause"))), l.Through(handler.Child(0).Text(), caught.Text()))
		l.statements(handler.Find("statements"))
	}
	l.End()
}
