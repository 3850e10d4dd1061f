package solidity

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// assembly is what holds for the Yul in one function.
type assembly struct {
	slots  int         // how often the slot of a variable has been taken
	hashed []ir.ExprID // the values put in memory that hold such a slot, as the place of a mapping's item is made
}

// maxHashed bounds the variables that one store is taken to write.
const maxHashed = 8

var (
	yulOperators = map[string]ir.Op{
		"add": ir.Add, "sub": ir.Subtract, "mul": ir.Multiply, "div": ir.Divide, "sdiv": ir.Divide, "mod": ir.Remainder, "smod": ir.Remainder,
		"exp": ir.Power, "and": ir.BitAnd, "or": ir.BitOr, "xor": ir.BitXor, "eq": ir.Equal, "lt": ir.Less, "slt": ir.Less, "gt": ir.Greater, "sgt": ir.Greater,
	}
	// yulEffects are the instructions that reach beyond the running call, and so are calls.
	yulEffects = strings.Fields("call callcode delegatecall staticcall create create2 selfdestruct suicide sload sstore tload tstore log0 log1 log2 log3 log4")
	// yulSteps are the others. They are computed in place, as operators are.
	yulSteps = strings.Fields(`addmod mulmod signextend not iszero byte shl shr sar clz keccak256 sha3 pop mload mstore mstore8 mcopy msize pc gas address balance selfbalance
		caller callvalue calldataload calldatasize calldatacopy codesize codecopy extcodesize extcodecopy extcodehash returndatasize returndatacopy
		chainid basefee blobbasefee blobhash origin gasprice blockhash coinbase timestamp number difficulty prevrandao gaslimit jump jumpi`)
)

// assemblyBlock lowers `assembly ("memory-safe") { … }`.
func (l *lowerer) assemblyBlock() {
	first := l.at
	for l.at++; l.token(l.at).kind == quoted || l.is("("); {
		l.skip()
	}
	l.Eval(l.Site(ir.CallSite, l.Call(l.Builtin("assembly")), l.span(first, l.after(l.at)-1)))
	l.yulBlock()
}

func (l *lowerer) yulBlock() {
	if l.is("{") {
		l.Block()
		l.yulStatements()
		l.Leave()
	}
}

func (l *lowerer) yulStatements() {
	if l.is("{") {
		l.enclosed(func() { l.repeat(l.yulStatement) })
	}
}

func (l *lowerer) yulStatement() {
	defer l.Resume(l.Within(l.peek(0)))
	switch {
	case l.is("{"):
		l.yulBlock()
	case l.take("let"):
		names := l.yulNames()
		var value ir.ExprID
		if l.take(":=") {
			value = l.yulValue()
		}
		for _, name := range names {
			l.Bind(ir.Declare, l.tokens[name.at].text, l.Builtin("uint256"), value)
		}
	case l.take("if"):
		l.If(0)
		l.Arm()
		l.yulTest()
		l.yulBlock()
		l.End()
	case l.take("switch"):
		l.yulSwitch()
	case l.take("for"):
		l.yulLoop()
	case l.is("function"):
		l.yulFunction()
	case l.take("break"):
		l.Break(ir.Aim{}, 0)
	case l.take("continue"):
		l.Continue(ir.Aim{})
	case l.take("leave"):
		l.Return(0)
	case l.isWord(0) && l.peek(1) == ":": // a label, before 0.5
		l.at += 2
	case l.take("="): // `=: x` takes the top of the stack, before 0.5
		l.take(":")
		l.word()
	case l.isWord(0) && (l.peek(1) == ":=" || l.peek(1) == "," || l.peek(1) == "." && l.peek(3) == ":="):
		l.yulAssignment()
	default:
		l.Eval(l.yulValue())
	}
}

func (l *lowerer) yulNames() (names []*node) {
	for more := true; more && l.isWord(0); more = l.take(",") {
		names = append(names, l.qualified())
	}
	return names
}

func (l *lowerer) yulTest() {
	first := l.at
	x := l.yulValue()
	l.When(x, l.text(first, l.at-1))
}

func (l *lowerer) yulSwitch() {
	subject := l.yulValue()
	l.If(subject)
	for first := l.at; l.is("case") || l.is("default"); first = l.at {
		if l.Arm(); l.word() == "case" {
			matches := l.Binary(ir.Equal, subject, l.yulValue())
			l.When(matches, l.text(first, l.at-1))
		}
		l.yulBlock()
	}
	l.End()
}

func (l *lowerer) yulLoop() {
	l.Block()
	l.yulStatements()
	l.Loop()
	l.yulTest()
	next := l.at
	if l.is("{") {
		l.skip()
		l.yulBlock()
		end := l.at
		l.Next()
		l.at = next
		l.yulBlock()
		l.at = end
	}
	l.End()
	l.Leave()
}

// yulFunction lowers one, whose code counts as that of the function around it.
func (l *lowerer) yulFunction() {
	first := l.at
	l.at++
	decl := l.declaration(ir.Function, first, l.word())
	decl.Flags = ir.Anonymous
	d := l.Open(decl)
	for _, p := range l.variables() {
		name := l.tokens[p.typ.at].text
		if p.typ.form == nameForm {
			l.Param(ir.Param{Name: l.Str(name), Pos: l.PosOf(name), Type: l.Builtin("uint256")})
		}
	}
	if l.take("->") {
		for _, name := range l.yulNames() {
			l.Bind(ir.Declare, l.tokens[name.at].text, l.Builtin("uint256"), 0)
		}
	}
	l.yulStatements()
	l.Leave()
	l.Decl(d).Span = l.span(first, l.at-1)
}

// slotOf returns the variable in `x.slot`, or in the `x_slot` of versions before 0.7.
func (l *lowerer) slotOf(n *node) (name string, ok bool) {
	if n.form == memberForm {
		return l.tokens[n.first].text, l.tokens[n.at].text == "slot"
	}
	name, ok = strings.CutSuffix(l.tokens[n.at].text, "_slot")
	return name, ok && name != "" && l.hasSuffixedSlots
}

func (l *lowerer) yulAssignment() {
	targets := l.yulNames()
	l.take(":=")
	value := l.yulValue()
	for _, n := range targets {
		if name, ok := l.slotOf(n); ok {
			l.Assign(l.Name(name), ir.NoOp, l.Unary(ir.Dereference, value))
		} else {
			l.Assign(l.Name(name), ir.NoOp, value)
		}
	}
}

func (l *lowerer) yulValue() ir.ExprID {
	if !l.isWord(0) || l.isText() || l.is("true") || l.is("false") {
		if kind := l.token(l.at).kind; kind != number && kind != quoted && kind != word {
			return 0
		}
		n := node{first: l.at, at: l.at}
		l.take("hex")
		l.at++
		return l.literal(l.closed(n))
	}
	n := l.qualified()
	name, isSlot := l.slotOf(n)
	if l.is("(") || l.mayBeOld && (slices.Contains(yulSteps, name) || name == "stop" || name == "invalid") {
		return l.yulCall(n)
	}
	x := l.Site(ir.ReferenceSite, l.Name(name), l.span(n.first, n.first))
	if isSlot {
		l.body.assembly.slots++
		return l.Unary(ir.AddressOf, x)
	}
	return x
}

func (l *lowerer) yulCall(callee *node) ir.ExprID {
	name, own := l.tokens[callee.at].text, &l.body.assembly
	var arguments []ir.ExprID
	slots, inFirst := own.slots, -1 // the token at which the first argument takes a slot
	if l.is("(") {
		l.each(func() {
			first := l.at
			if arguments = append(arguments, l.yulValue()); len(arguments) == 1 && own.slots > slots {
				inFirst = first
			}
		})
	}
	span := l.span(callee.at, l.at-1)
	switch op := yulOperators[name]; {
	case op != ir.NoOp && len(arguments) == 2:
		return l.Binary(op, arguments[0], arguments[1])
	case name == "iszero" && len(arguments) == 1:
		return l.Unary(ir.Not, arguments[0])
	case name == "caller":
		return l.Member(l.Builtin("msg"), "sender")
	case name == "origin":
		return l.Member(l.Builtin("tx"), "origin")
	case name == "revert" || name == "invalid":
		l.Raise(0, span)
		return 0
	case name == "return" || name == "stop":
		l.Return(0)
		return 0
	case op != ir.NoOp || slices.Contains(yulSteps, name):
		if name == "mstore" && len(arguments) == 2 && own.slots > slots && len(own.hashed) < maxHashed {
			own.hashed = append(own.hashed, arguments[1])
		}
		return l.Cast(l.Tuple(arguments...), l.Builtin("uint256"))
	case !slices.Contains(yulEffects, name):
		return l.Site(ir.CallSite, l.Call(l.Name(name), arguments...), span)
	}
	x := l.Site(ir.CallSite, l.Call(l.Builtin("assembly."+name), arguments...), span)
	if (name == "sstore" || name == "tstore") && len(arguments) > 0 {
		address := arguments[0]
		if inFirst < 0 {
			address, inFirst = l.Union(append(slices.Clip(own.hashed), address)...), callee.at
		}
		l.effect(ir.WriteSite, l.Unary(ir.Dereference, address), inFirst)
	}
	return x
}
