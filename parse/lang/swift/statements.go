package swift

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) statements(n syntax.Node) {
	for child := range n.Children() {
		l.expr(child)
	}
}

// statement lowers n if it is a declaration or a statement, and reports whether it is.
func (l *lowerer) statement(n syntax.Node) bool {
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
	case "guard_statement":
		l.conditions(n)
		l.block(n.Find("statements"))
	case "while_statement", "repeat_while_statement":
		l.Enter(ir.LoopScope)
		l.conditions(n)
		l.statements(n.Find("statements"))
		l.Leave()
	case "for_statement":
		l.loop(n)
	case "do_statement":
		l.block(n.Find("statements"))
		l.handlers(n)
	case "control_transfer_statement":
		if x := l.value(n.Last()); n.Has("throw_keyword") {
			l.Site(ir.RaiseSite, x, lower.Span(n))
		} else if n.Has("return") {
			l.Return(x)
		}
	case "modifiers", "attribute", "directive", "availability_condition", "operator_declaration", "macro_declaration":
	default:
		return false
	}
	return true
}

func (l *lowerer) block(n syntax.Node) {
	l.Enter(ir.BlockScope)
	l.statements(n)
	l.Leave()
}

// choice lowers an if or a switch. Its value is that of any branch that is one expression.
func (l *lowerer) choice(n syntax.Node) ir.ExprID {
	mark := len(l.stack)
	if n.Kind() == "if_statement" {
		l.conditional(n)
	} else {
		l.cases(n)
	}
	if values := l.pop(mark); len(values) > 0 {
		return l.Union(values...)
	}
	return 0
}

// arm lowers the statements of a branch, and pushes its value if it has one.
func (l *lowerer) arm(n syntax.Node) {
	if n.Child(1).Exists() {
		l.statements(n)
	} else if x := l.value(n.Child(0)); x != 0 {
		l.push(x)
	}
}

func (l *lowerer) conditional(n syntax.Node) {
	for n.Exists() {
		l.Enter(ir.BlockScope)
		l.conditions(n)
		var next syntax.Node
		otherwise := false
		for child := range n.Children() {
			switch child.Kind() {
			case "else":
				l.Leave()
				l.Enter(ir.BlockScope)
				otherwise = true
			case "statements":
				l.arm(child)
			case "if_statement":
				if otherwise {
					next = child
				}
			}
		}
		l.Leave()
		n = next
	}
}

// conditions lowers the clauses of an if, a guard or a while. Each comma is a short circuit.
func (l *lowerer) conditions(n syntax.Node) {
	var clause []syntax.Node
	depth := 0
	flush := func() {
		if len(clause) > 0 {
			l.branch(clause[0], clause[len(clause)-1])
			l.clause(clause)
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

// clause lowers a test, `let x = value` or `case pattern = value`, which the grammar leaves flat.
func (l *lowerer) clause(parts []syntax.Node) {
	if first := parts[0].Kind(); first != "value_binding_pattern" && first != "case" {
		for _, part := range parts {
			l.expr(part)
		}
		return
	}
	for i, part := range parts {
		if part.Kind() == "=" && i+1 < len(parts) {
			l.match(parts[:i], l.value(parts[i+1]), false)
			return
		}
	}
	// `if let x` changes nothing, as an optional is what it wraps.
}

func (l *lowerer) loop(n syntax.Node) {
	collection := n.Field("collection")
	l.branch(n.Field("item"), collection)
	element := l.Elem(l.value(collection))
	l.Enter(ir.LoopScope)
	l.pattern(n.Field("item"), l.typed(element, l.typ(n.Find("type_annotation"))), !n.Field("item").Has("case"))
	if filter := n.Find("where_clause"); filter.Exists() {
		l.branch(filter, filter)
		l.statements(filter)
	}
	l.statements(n.Find("statements"))
	l.Leave()
}

func (l *lowerer) cases(n syntax.Node) {
	subject := l.value(n.Field("expr"))
	for entry := range n.Children() {
		if entry.Kind() != "switch_entry" {
			if entry.Kind() == syntax.ErrorKind {
				l.statements(entry)
			}
			continue
		}
		l.Enter(ir.BlockScope)
		if first := entry.Find("switch_pattern"); first.Exists() {
			l.branch(first, first)
		}
		for part := range entry.Children() {
			switch part.Kind() {
			case "switch_pattern":
				l.pattern(part.Child(0), subject, false)
			case "statements":
				l.arm(part)
			default:
				l.expr(part)
			}
		}
		l.Leave()
	}
}

func (l *lowerer) handlers(n syntax.Node) {
	for handler := range n.Children() {
		if handler.Kind() != "catch_block" {
			continue
		}
		l.Enter(ir.BlockScope)
		if caught := handler.Field("error"); caught.Exists() {
			l.branch(handler.Child(0), caught)
			l.pattern(caught, l.Literal("Error"), false)
		} else {
			l.branch(handler.Child(0), handler.Child(0))
			l.Bind(ir.Declare, "error", l.Builtin("Error"), 0)
		}
		l.statements(handler.Find("where_clause"))
		l.statements(handler.Find("statements"))
		l.Leave()
	}
}

// pattern binds the names in n to the parts of subject. Bare names count only if it binds.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID, binds bool) {
	var parts []syntax.Node
	for part := range n.All() {
		parts = append(parts, part)
	}
	l.match(parts, subject, binds)
}

// match lowers the parts of one pattern, such as `let .some(x) as T`.
func (l *lowerer) match(parts []syntax.Node, subject ir.ExprID, binds bool) {
	for _, part := range parts {
		if part.Kind() == "type_annotation" {
			subject = l.Cast(subject, l.typ(part))
		} else if part.Kind() == "as" {
			subject = l.Cast(subject, l.typ(part.Next()))
		}
	}
	var enum, variant ir.ExprID
	position, wraps := int32(-1), false
	for _, part := range parts {
		switch kind := part.Kind(); {
		case kind == "value_binding_pattern":
			binds = true
		case kind == "(":
			position = 0
		case kind == ",":
			position++
		case kind == "user_type" && part.Next().Kind() == ".":
			enum = l.typ(part)
		case kind == "simple_identifier" && part.Previous().Kind() == ".":
			if wraps = part.Text() == "some"; enum == 0 || subject != 0 && l.Exprs[subject].Kind != ir.Literal {
				enum = l.TypeOf(subject)
			}
			variant = l.Member(l.Meta(enum), identifier(part))
		case kind == "simple_identifier" && (binds && position < 0 || part.FieldName() == "bound_identifier"):
			l.Bind(ir.Declare, identifier(part), 0, subject)
		case kind == "pattern" && (position < 0 || wraps):
			l.pattern(part, subject, binds)
		case kind == "pattern" && variant != 0:
			l.pattern(part, l.Payload(subject, variant, l.Integer(position)), binds)
		case kind == "pattern" && position == 0 && part.Next().Kind() == ")":
			l.pattern(part, subject, binds)
		case kind == "pattern":
			l.pattern(part, l.Part(subject, int(position)), binds)
		case kind != "simple_identifier" && kind != "type_annotation" && part.IsNamed() && !isType(part):
			l.expr(part)
		}
	}
}

// branch records a decision point that reaches from first to last.
func (l *lowerer) branch(first, last syntax.Node) {
	l.Branch(l.Between(first, last), string(l.src[first.Start():max(first.End(), last.End())]))
}
