package lower

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Binary is `x op y`, whose operator is what follows Left.
type Binary struct {
	Left, Right Part
	// Ops gives the operators that the language spells otherwise than ir.BinaryOp has them.
	Ops map[string]ir.Op
}

// Lower implements Form.
func (form Binary) Lower(f *File, n syntax.Node) ir.ExprID {
	left := form.Left.Of(n)
	token := Next(left)
	op := form.op(token.Text())
	if op == ir.Or || op == ir.Coalesce {
		return f.Operate(op, f.Host.Value(left), token, form.Right.Of(n))
	}
	return f.Operate(op, f.Host.Node(left), token, form.Right.Of(n))
}

func (form Binary) op(spelling string) ir.Op {
	if op, ok := form.Ops[spelling]; ok {
		return op
	}
	return ir.BinaryOp(spelling)
}

// Operate lowers the second operand of an operator, and applies that.
func (f *File) Operate(op ir.Op, x ir.ExprID, token, right syntax.Node) ir.ExprID {
	if !op.IsShortCircuit() {
		return f.Binary(op, x, f.Host.Node(right))
	}
	return f.ShortCircuit(op, x, f.Through(token.Text(), right.Text()), func() ir.ExprID { return f.Host.Value(right) })
}

// Both joins the tests of two patterns, either of which may make none.
func (f *File) Both(x, y ir.ExprID) ir.ExprID {
	if x == 0 || y == 0 {
		return max(x, y)
	}
	return f.Binary(ir.And, x, y)
}

// Unary is `op x`, whose operator is its first token.
type Unary struct{ Operand Part }

// Lower implements Form.
func (form Unary) Lower(f *File, n syntax.Node) ir.ExprID {
	operand := form.Operand.Of(n)
	return f.Unary(ir.UnaryOp(operand.Previous().Text()), f.Host.Node(operand))
}

// Step is `x++`, `--x` and their kin.
type Step struct{ Operand Part }

// Lower implements Form.
func (form Step) Lower(f *File, n syntax.Node) ir.ExprID {
	target, op := f.Host.Node(form.Operand.Of(n)), ir.Add
	if n.Has("--") {
		op = ir.Subtract
	}
	f.Assign(target, op, f.Binary(op, target, f.Integer(1)))
	return target
}

// Assign is `x = y` or `x op= y`, whose operator is what follows Left.
type Assign struct {
	Left, Right Part
	Ops         map[string]ir.Op // as in a Binary, without the `=`
	// GivesTarget says that its value has the type of its target, not of what is assigned. The
	// target is then an expression, and never a pattern.
	GivesTarget bool
}

// Lower implements Form.
func (form Assign) Lower(f *File, n syntax.Node) ir.ExprID {
	left, right := form.Left.Of(n), form.Right.Of(n)
	token := Next(left)
	spelling := strings.TrimSuffix(strings.TrimSpace(token.Text()), "=") // a respelled token may be padded
	if spelling == "" && !form.GivesTarget {
		value := f.Host.Value(right)
		f.Host.Receive(left, value)
		return value
	}
	target, op := f.Host.Node(left), ir.NoOp
	var value ir.ExprID
	if spelling == "" {
		value = f.Host.Value(right)
	} else {
		op = Binary{Ops: form.Ops}.op(spelling)
		value = f.Operate(op, target, token, right)
	}
	if f.Assign(target, op, value); form.GivesTarget {
		return target
	}
	return value
}

// Indexed is `container[keys]`. Several keys are a Tuple, which has the type of the first,
// since that is what an indexer is chosen by.
func (f *File) Indexed(container ir.ExprID, keys ...ir.ExprID) ir.ExprID {
	key := f.Several(keys...)
	if len(keys) > 1 {
		key = f.Cast(key, f.TypeOf(keys[0]))
	}
	return f.Index(container, key)
}
