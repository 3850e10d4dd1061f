package solidity

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (l *lowerer) values(nodes []*node) []ir.ExprID {
	values := make([]ir.ExprID, len(nodes))
	for i, n := range nodes {
		values[i] = l.value(n)
	}
	return values
}

// value lowers an expression that is read.
func (l *lowerer) value(n *node) ir.ExprID {
	switch op := l.tokens[n.at].text; n.form {
	case nameForm, memberForm, indexForm:
		return l.place(n, true)
	case literalForm:
		return l.literal(n)
	case callForm:
		return l.call(n)
	case optionsForm:
		x := l.value(n.x)
		l.values(n.items)
		return x
	case namedForm:
		return l.Named(op, l.value(n.x))
	case prefixForm, postfixForm:
		return l.unaryOperation(n, op)
	case binaryForm:
		return l.binaryOperation(n, op)
	case choiceForm:
		l.If(0)
		l.BareArm()
		l.When(l.value(n.x), l.text(n.x.first, n.x.last))
		l.Give(l.value(n.items[0]))
		l.BareArm()
		l.Give(l.value(n.items[1]))
		return l.End()
	case tupleForm:
		return l.oneOrTuple(l.values(n.items))
	case arrayForm:
		return l.Literal(arrayType, l.values(n.items)...)
	case newForm:
		return l.Cast(0, l.typ(n.x))
	}
	return 0
}

func (l *lowerer) literal(n *node) ir.ExprID {
	const addressLength = 42
	switch t := &l.tokens[n.at]; {
	case t.kind == number && len(t.text) == addressLength && strings.HasPrefix(t.text, "0x"):
		return l.Scalar("address", t.text)
	case t.kind == number:
		return l.Scalar(numberLiteral, t.text)
	case t.text == "true" || t.text == "false":
		return l.Scalar("bool", t.text)
	}
	var parts []ir.ExprID
	for i := n.first; i <= n.last; i++ {
		if l.tokens[i].kind == quoted {
			parts = append(parts, l.String(unquoted(&l.tokens[i])))
		}
	}
	return l.Joined(parts...)
}

// place lowers a name, or a member or an item of something. If it is not read, neither is the variable that it starts at.
func (l *lowerer) place(n *node, isRead bool) (x ir.ExprID) {
	switch name := l.tokens[n.at].text; {
	case n.form == nameForm && name == "this":
		return l.Self()
	case n.form == nameForm && name == "super":
		return l.Super()
	case n.form == nameForm && elementary[name] != "":
		return l.Builtin(elementary[name])
	case n.form == nameForm:
		x = l.Name(name)
	case n.form == memberForm && n.x.form == callForm && l.isName(n.x.x, "type") && len(n.x.items) == 1:
		return l.typeInformation(l.typ(n.x.items[0]), name)
	case n.form == memberForm:
		x = l.Member(l.place(n.x, isRead), name)
	case n.form == indexForm:
		whole, keys := l.place(n.x, isRead), l.values(n.items)
		if len(keys) != 1 {
			return whole
		}
		return l.Index(whole, keys[0])
	default:
		return l.value(n)
	}
	if isRead {
		l.Site(ir.ReferenceSite, x, l.span(n.at, n.at))
	}
	if l.tokens[n.at].text == "selector" && n.form == memberForm { // of a function, unless it is a field
		return l.Union(x, l.Cast(0, l.Builtin("bytes4")))
	}
	return x
}

func (l *lowerer) isName(n *node, name string) bool {
	return n.form == nameForm && l.tokens[n.at].text == name
}

// typeInformation lowers `type(T).member`.
func (l *lowerer) typeInformation(typ ir.ExprID, member string) ir.ExprID {
	x := l.Cast(0, typ)
	switch member {
	case "min", "max":
		return x
	case "name":
		return l.Cast(x, l.Builtin("string"))
	case "interfaceId":
		return l.Cast(x, l.Builtin("bytes4"))
	}
	return l.Cast(x, l.Builtin("bytes"))
}

func (l *lowerer) unaryOperation(n *node, op string) ir.ExprID {
	switch op {
	case "++", "--":
		target, step := l.value(n.x), ir.BinaryOp(op[:1])
		l.assign(n.x, target, step, l.Binary(step, target, l.Scalar(numberLiteral, "1")))
		return target
	case "delete":
		l.assignTo(n.x, 0)
		return 0
	}
	x := l.value(n.x)
	if op == "-" && l.Exprs[x].Kind == ir.Scalar {
		return l.Scalar(negativeLiteral, "-"+l.Spelling(ir.Str(l.Exprs[x].B)))
	}
	return l.Unary(ir.UnaryOp(op), x)
}

func (l *lowerer) binaryOperation(n *node, op string) ir.ExprID {
	if op == "=" {
		value := l.value(n.items[0])
		l.assignTo(n.x, value)
		return value
	}
	x := l.value(n.x)
	switch {
	case op == "&&" || op == "||":
		return l.ShortCircuit(ir.BinaryOp(op), x, l.text(n.first, n.last), func() ir.ExprID { return l.value(n.items[0]) })
	case precedences[op] == assignment:
		step := ir.BinaryOp(op[:len(op)-1])
		l.assign(n.x, x, step, l.Binary(step, x, l.value(n.items[0])))
		return x
	}
	return l.Binary(ir.BinaryOp(op), x, l.value(n.items[0]))
}

// assignTo gives a value to a target that is not read, or its parts to several.
func (l *lowerer) assignTo(target *node, value ir.ExprID) {
	switch {
	case target.form == missing:
	case target.form != tupleForm:
		l.assign(target, l.place(target, false), ir.NoOp, value)
	case len(target.items) == 1:
		l.assignTo(target.items[0], value)
	default:
		for i, item := range target.items {
			l.assignTo(item, l.Part(value, i))
		}
	}
}

func (l *lowerer) assign(n *node, target ir.ExprID, op ir.Op, value ir.ExprID) {
	if target != 0 {
		l.effect(ir.WriteSite, target, l.root(n))
		l.Assign(target, op, value)
	}
}

// effect records a site that may change storage, at a token.
func (l *lowerer) effect(kind ir.SiteKind, x ir.ExprID, at int) {
	if l.body.isReadOnly {
		return
	}
	if l.Site(kind, x, l.span(at, at)); l.body.refers {
		l.body.effects = append(l.body.effects, x)
	}
}

// root returns the token of the name that a place starts at.
func (l *lowerer) root(n *node) int {
	for n.form == namedForm || n.form == memberForm || n.form == indexForm {
		n = n.x
	}
	return n.first
}
