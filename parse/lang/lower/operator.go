package lower

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// operatorAfter returns the token that follows an operand.
func operatorAfter(operand syntax.Node) syntax.Node {
	token := operand.Next()
	for token.IsNamed() && !token.IsChild() { // a comment
		token = token.Next()
	}
	return token
}

// Binary is `x op y`, whose operator is what follows Left.
type Binary struct {
	Left, Right Part
	// Ops gives the operators that the language spells otherwise than ir.BinaryOp has them.
	Ops map[string]ir.Op
}

// Lower implements Form.
func (form Binary) Lower(f *File, n syntax.Node) ir.ExprID {
	left := form.Left.Of(n)
	token := operatorAfter(left)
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
	return f.ShortCircuit(op, x, f.Through(token.Text(), right.Text()), func() ir.ExprID {
		if op == ir.And {
			return f.Host.Node(right)
		}
		return f.Host.Value(right)
	})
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
	token := operatorAfter(left)
	spelling := strings.TrimSuffix(token.Text(), "=")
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

// Text is a string whose parts are its children. The source between its opening and its
// closing delimiter is constant, but for the children that Hole gives an expression for.
type Text struct {
	// Delimiters returns how many bytes open and close the string.
	Delimiters func(written string) (opening, closing int)
	// Hole returns the expression that a child shows, or none if the child is constant text.
	Hole func(child syntax.Node) syntax.Node
	// Unescape returns what a stretch of constant text stands for, in the string written.
	Unescape func(text, written string) string
}

// Lower implements Form.
func (form Text) Lower(f *File, n syntax.Node) ir.ExprID {
	written, height := n.Text(), f.Height()
	at, closing := form.Delimiters(written)
	constant := func(end int) {
		if end > at {
			f.Push(f.String(form.Unescape(written[at:end], written)))
		}
	}
	for child := range n.Children() {
		if form.Hole == nil {
			break
		}
		if shown := form.Hole(child); shown.Exists() {
			constant(int(child.Start() - n.Start()))
			f.Push(f.Host.Node(shown))
			at = int(child.End() - n.Start())
		}
	}
	constant(len(written) - closing)
	return f.Joined(f.Pop(height)...)
}

// Quoted is the Delimiters of a string that may have a prefix, and one or three quotes: `f"…"`, `"""…"""`.
func Quoted(written string) (opening, closing int) {
	start := strings.IndexAny(written, "\"'`")
	if start < 0 {
		return 0, 0
	}
	quotes := 1
	if rest := written[start:]; len(rest) >= 6 && rest[1] == rest[0] && rest[2] == rest[0] {
		quotes = 3
	}
	return start + quotes, quotes
}

// Backslashed is the Unescape of a string with C's escapes. One that is not known stands as written.
func Backslashed(text, _ string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for text != "" {
		before, rest, escaped := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !escaped || rest == "" {
			break
		}
		if char, _, tail, err := strconv.UnquoteChar(text[len(before):], 0); err == nil {
			plain.WriteRune(char)
			text = tail
			continue
		}
		if !strings.Contains("\"'`$/#{", rest[:1]) {
			plain.WriteByte('\\')
		}
		plain.WriteByte(rest[0])
		text = rest[1:]
	}
	return plain.String()
}

// Scalar is a number, a truth value or a null of the builtin type that it names.
type Scalar string

// Lower implements Form.
func (builtin Scalar) Lower(f *File, n syntax.Node) ir.ExprID {
	return f.Scalar(string(builtin), n.Text())
}
