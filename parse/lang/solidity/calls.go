package solidity

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (l *lowerer) call(n *node) ir.ExprID {
	callee, options := l.withoutOptions(n.x)
	for _, o := range options {
		x := l.value(o.x)
		if l.tokens[o.at].text == "value" && l.text(o.x.first, o.x.last) != "0" {
			x = l.Site(ir.CallSite, l.Call(l.Builtin("call.value"), x), l.span(o.at, o.x.last))
		}
		l.Eval(x)
	}
	switch name := l.tokens[callee.at].text; {
	case callee.form == newForm && l.isContractType(callee.x):
		return l.construct(callee.x, n)
	case callee.form == newForm:
		return l.Cast(l.oneOrTuple(l.values(n.items)), l.typ(callee.x))
	case callee.form == nameForm && elementary[name] != "", callee.form == indexForm && len(callee.items) == 0:
		return l.Cast(l.oneOrTuple(l.values(n.items)), l.typ(callee))
	case callee.form == memberForm && name == "decode" && l.isName(callee.x, "abi") && len(n.items) == 2:
		decoded := l.plainCall(callee, &node{items: n.items[:1], last: n.last})
		return l.Cast(decoded, l.typ(n.items[1]))
	case callee.form == nameForm && (name == "require" || name == "assert") && len(n.items) > 0:
		return l.requirement(callee, n)
	case l.isName(callee, "revert"):
		l.Eval(l.plainCall(callee, n))
		l.Raise(l.message(n.items), l.span(n.first, n.last))
		return 0
	}
	return l.plainCall(callee, n)
}

// withoutOptions returns the callee in `f{value: 1}` or `f.value(1)`, and each option as a named node.
func (l *lowerer) withoutOptions(callee *node) (_ *node, options []*node) {
	for {
		switch {
		case callee.form == optionsForm:
			callee, options = callee.x, append(options, callee.items...)
		case callee.form == tupleForm && len(callee.items) == 1:
			callee = callee.items[0]
		case callee.form == callForm && callee.x.form == memberForm && len(callee.items) == 1 &&
			slices.Contains([]string{"value", "gas"}, l.tokens[callee.x.at].text):
			callee, options = callee.x.x, append(options, &node{form: namedForm, at: callee.x.at, x: callee.items[0]})
		default:
			return callee, options
		}
	}
}

func (l *lowerer) isContractType(n *node) bool {
	return n.form == memberForm || n.form == nameForm && elementary[l.tokens[n.at].text] == ""
}

// construct runs the constructor of a contract, with the arguments of a call.
func (l *lowerer) construct(typ, call *node) ir.ExprID {
	return l.Site(ir.CallSite, l.New(l.typ(typ), l.values(call.items)...), l.span(typ.at, call.last))
}

// plainCall lowers a call whose callee has no meaning of its own. Any place that it is given may be in storage.
func (l *lowerer) plainCall(callee, call *node) ir.ExprID {
	var function, receiver ir.ExprID
	name := callee.at
	switch callee.form {
	case nameForm:
		function = l.place(callee, false)
	case memberForm:
		receiver = l.value(callee.x)
		function = l.Member(receiver, l.tokens[name].text)
	default:
		function, name = l.value(callee), min(callee.first, call.last)
	}
	arguments := l.values(call.items)
	x := l.Site(ir.CallSite, l.Call(function, arguments...), l.span(name, call.last))
	if callee.form == memberForm {
		l.lend(x, callee.x, receiver)
	}
	for i, argument := range arguments {
		l.lend(x, call.items[i], argument)
	}
	return x
}

func (l *lowerer) lend(call ir.ExprID, n *node, given ir.ExprID) {
	kind := l.Exprs[given].Kind
	if kind == ir.Pair {
		kind = l.Exprs[l.Exprs[given].Y()].Kind
	}
	if !l.body.isReadOnly && (kind == ir.Name || kind == ir.Member || kind == ir.Index || kind == ir.Call || kind == ir.Union) {
		l.effect(ir.LendSite, l.Tuple(call, given), l.root(n))
	}
}

// requirement lowers `require(ok, why)` and `assert(ok)`, which revert unless their condition holds.
func (l *lowerer) requirement(callee, call *node) ir.ExprID {
	function, arguments := l.Name(l.tokens[callee.at].text), l.values(call.items)
	l.Eval(l.Site(ir.CallSite, l.Call(function, arguments...), l.span(callee.at, call.last)))
	reason := l.message(call.items[1:])
	if l.isName(callee, "assert") {
		reason = l.Builtin("Panic")
	} else if why := l.Exprs[arguments[len(arguments)-1]]; len(arguments) == 2 && why.Kind == ir.Call && isErrorName(l.tokens[call.items[1].calleeAt()].text) {
		reason = why.X()
	}
	l.If(0)
	l.BareArm()
	l.When(l.Unary(ir.Not, arguments[0]), "")
	l.Raise(reason, l.span(call.first, call.last))
	l.End()
	return 0
}

// calleeAt returns the token of the name that a node calls, or else an edge.
func (n *node) calleeAt() int {
	if n.form != callForm {
		return 0
	}
	return n.x.at
}

// isErrorName tells an error from a function that makes a message.
func isErrorName(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// message returns the error that carries a reason in words, if there is one.
func (l *lowerer) message(reasons []*node) ir.ExprID {
	if len(reasons) == 0 {
		return 0
	}
	return l.Builtin("Error")
}
