package contracts

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// facts is what is known of a value. Where two ways meet, what holds on both does.
//
// A check is a test that compares the caller with some other address, looks it up in a table of
// rights, or asks other code about it. A test of its balance is none, nor is one that only keeps some callers out.
//
//	msg.sender == owner      wards[msg.sender] == 1      roles.has(ADMIN, msg.sender)
type facts uint8

const (
	isCaller    facts = 1 << iota
	isLookedUp        // it is what a table has for the caller
	isFixed           // a constant other than zero
	isZero            // or false
	isOrigin          // the account that signed, which is the caller of any direct call
	checkIfTrue       // it is true only if a check has passed
	checkIfFalse

	anything = ^facts(0) // of a value that no way gives
)

func negated(x facts) (not facts) {
	if x&(checkIfTrue|isLookedUp) != 0 {
		not |= checkIfFalse
	}
	if x&checkIfFalse != 0 {
		not |= checkIfTrue
	}
	return not
}

// asTest returns what follows from the truth of a value.
func asTest(x facts) facts { return negated(negated(x)) }

func compared(x, y facts) facts {
	for range 2 {
		switch {
		case x&isCaller != 0 && y&(isCaller|isZero|isOrigin) == 0, x&isOrigin != 0 && y&(isCaller|isZero|isOrigin) == 0, x&isLookedUp != 0 && y&isFixed != 0:
			return checkIfTrue
		case x&(isFixed|isZero) == 0 && y&isZero != 0 && (x&isLookedUp == 0 || y&checkIfTrue != 0): // isOwner() == false
			return negated(x)
		case x&(isFixed|isZero) == 0 && y&isFixed != 0 && x&checkIfTrue != 0:
			return checkIfTrue
		}
		x, y = y, x
	}
	return 0
}

// maxOperands bounds how deep into one expression facts are sought.
const maxOperands = 64

func (w *walk) facts(id ir.ExprID, depth int) facts {
	f := w.source
	x := f.Exprs[id]
	if w.work++; id == 0 || depth > maxOperands || w.work > maxWork {
		return 0
	}
	of := func(id ir.ExprID) facts { return w.facts(id, depth+1) }
	switch x.Kind {
	case ir.Scalar:
		return constant(f.Str(ir.Str(x.B)))
	case ir.Name:
		if known, isLocal := w.locals[ir.Str(x.A)]; isLocal {
			return known
		}
		return named(f.LastName(id))
	case ir.Member:
		return w.member(id, of)
	case ir.Index:
		if of(x.X())&isLookedUp != 0 || of(x.Y())&isCaller != 0 {
			return isLookedUp
		}
	case ir.Cast:
		return of(x.X())
	case ir.Pair:
		return of(x.Y())
	case ir.Union:
		known := anything
		for _, item := range f.List(x.Items()) {
			known &= of(item)
		}
		return known
	case ir.Call:
		return w.returned(id, of)
	case ir.Unary, ir.Binary:
		return operation(x, of)
	}
	return 0
}

func constant(written string) facts {
	switch {
	case written == "true":
		return isFixed | checkIfFalse
	case written == "false":
		return isZero | checkIfTrue
	case strings.Trim(written, "0x") == "":
		return isZero
	}
	return isFixed
}

// named takes a name that starts with a capital for a constant's, or a member's of an enum.
func named(name string) facts {
	if name == "" || name[0] < 'A' || name[0] > 'Z' {
		return 0
	} else if lower := strings.ToLower(name); slices.ContainsFunc(zeroWords, func(word string) bool { return strings.HasPrefix(lower, word) }) {
		return isZero
	}
	return isFixed
}

// zeroWords start the names of the constants that stand for what a table has for anyone: `Status.None`.
var zeroWords = strings.Fields("no un null nil zero empty invalid inactive default")

func (w *walk) member(id ir.ExprID, of func(ir.ExprID) facts) facts {
	f := w.source
	owner, name := f.Exprs[id].X(), f.LastName(id)
	switch global := f.LastName(owner); {
	case global == "msg" && f.rules.Senders.Has(name):
		return isCaller
	case global == "tx" && name == "origin":
		return isOrigin
	}
	return of(owner)&isLookedUp | named(name)
}

func operation(x ir.Expr, of func(ir.ExprID) facts) facts {
	switch x.Op {
	case ir.Not:
		return negated(of(x.X()))
	case ir.Equal:
		return compared(of(x.X()), of(x.Y()))
	case ir.NotEqual:
		return negated(compared(of(x.X()), of(x.Y())))
	case ir.And, ir.BitAnd:
		a, b := asTest(of(x.X())), asTest(of(x.Y()))
		return (a|b)&checkIfTrue | a&b&checkIfFalse
	case ir.Or, ir.BitOr:
		a, b := asTest(of(x.X())), asTest(of(x.Y()))
		return a&b&checkIfTrue | (a|b)&checkIfFalse
	}
	return 0
}

// returned returns what is known of the value of a call.
func (w *walk) returned(id ir.ExprID, of func(ir.ExprID) facts) facts {
	f := w.source
	st, arguments := f.stepAt(id), f.List(f.Exprs[id].Items())
	switch {
	case len(arguments) == 0 && f.rules.Senders.Has(f.LastName(id)):
		return isCaller
	case st == nil:
		return 0
	case st.targets != nil:
		return w.summaryOf(st).result
	case !st.asks && len(arguments) == 1 && named(f.LastName(id)) != 0: // a conversion
		return of(arguments[0])
	case st.asks && st.changes == nil && w.isGivenCaller(st):
		return isLookedUp
	}
	return 0
}

func (w *walk) isGivenCaller(st *step) bool {
	for _, argument := range w.source.List(w.source.Exprs[st.at].Items()) {
		if w.facts(argument, 1)&isCaller != 0 {
			return true
		}
	}
	return false
}
