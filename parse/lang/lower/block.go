package lower

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Skip is syntax that does nothing, such as `pass`.
type Skip struct{}

// Lower implements Form.
func (Skip) Lower(*File, syntax.Node) ir.ExprID { return 0 }

// Inner is syntax that stands for one of its parts: `(x)`, `x;`, `else { … }`.
type Inner Part

// Lower implements Form.
func (p Inner) Lower(f *File, n syntax.Node) ir.ExprID { return f.Host.Node(Part(p).Of(n)) }

// Unwrapped returns n without the Inner forms around it.
func (f *File) Unwrapped(n syntax.Node) syntax.Node {
	for {
		inner, ok := f.Forms[n.Kind()].(Inner)
		if !ok {
			return n
		}
		n = Part(inner).Of(n)
	}
}

// Block is a run of statements: its named children.
type Block struct {
	Label  Part // with one, a `break` may leave it
	Scoped bool // the names declared in it end with it
	// Valued, if set, says of the last statement whether its value is the block's.
	Valued func(last syntax.Node) bool
}

// Always is for a Block whose last statement is always its value.
func Always(syntax.Node) bool { return true }

// Lower implements Form.
func (b Block) Lower(f *File, n syntax.Node) ir.ExprID {
	if f.label(b.Label, n) {
		return f.breakable(n)
	}
	if b.Scoped {
		f.Block()
		defer f.Leave()
	}
	return b.run(f, n)
}

func (b Block) run(f *File, n syntax.Node) ir.ExprID {
	var last syntax.Node
	for child := range n.Children() {
		f.Statement(last)
		last = child
	}
	if b.Valued == nil || !last.Exists() || !b.Valued(last) {
		f.Statement(last)
		return 0
	}
	defer f.Resume(f.Within(last.Text()))
	return f.Host.Value(last)
}

// Body lowers the code of a function, an arm or a loop, whose scope is already open, and
// returns its value, if any.
func (f *File) Body(n syntax.Node) ir.ExprID { return f.body(n, true) }

func (f *File) body(n syntax.Node, valued bool) ir.ExprID {
	if block, ok := f.Forms[n.Kind()].(Block); ok {
		return block.run(f, n)
	}
	if valued {
		return f.Host.Value(n)
	}
	f.Statement(n)
	return 0
}

// arm lowers the code of an arm or a loop, and gives its value to the construct if that is valued.
func (f *File) arm(n syntax.Node, valued bool) {
	if x := f.body(n, valued); valued {
		f.Give(x)
	} else {
		f.Eval(x)
	}
}

// breakable lowers code that a `break` may leave.
func (f *File) breakable(n syntax.Node) ir.ExprID {
	f.Switch(0)
	f.Arm()
	f.arm(n, true)
	return f.End()
}

// ReturnLast returns the value that the code of a function ends in, if it has one.
func (f *File) ReturnLast(value ir.ExprID) {
	if value != 0 {
		f.Return(value)
	}
}

// Return is `return x`.
type Return struct{ Value Part }

// Lower implements Form.
func (r Return) Lower(f *File, n syntax.Node) ir.ExprID {
	f.Return(f.Host.Value(r.Value.Of(n)))
	return 0
}

// Raise is `throw x`.
type Raise struct{ Value Part }

// Lower implements Form.
func (r Raise) Lower(f *File, n syntax.Node) ir.ExprID {
	f.Raise(f.Host.Node(r.Value.Of(n)), Span(n))
	return 0
}

// Break is `break label value`, where both may be missing.
type Break struct{ Label, Value Part }

// Lower implements Form.
func (b Break) Lower(f *File, n syntax.Node) ir.ExprID {
	label, value := b.Label.Of(n), b.Value.Of(n)
	if value == label {
		value = syntax.Node{}
	}
	f.Break(ir.Aim{Label: label.Text()}, f.Host.Value(value))
	return 0
}

// Continue is `continue label`.
type Continue struct{ Label Part }

// Lower implements Form.
func (c Continue) Lower(f *File, n syntax.Node) ir.ExprID {
	f.Continue(ir.Aim{Label: c.Label.Of(n).Text()})
	return 0
}

// Goto is `goto label`.
type Goto struct{ Label Part }

// Lower implements Form.
func (g Goto) Lower(f *File, n syntax.Node) ir.ExprID {
	f.Goto(g.Label.Of(n).Text())
	return 0
}

// Labelled is `label: statement`.
type Labelled struct {
	Label, Body Part
	// Breakable says that `break label` may leave any statement, not only a loop or a switch.
	Breakable bool
}

// Lower implements Form.
func (l Labelled) Lower(f *File, n syntax.Node) ir.ExprID {
	label, body := l.Label.Of(n), l.Body.Of(n)
	if body == label {
		body = syntax.Node{}
	}
	f.Label(label.Text())
	switch f.Forms[body.Kind()].(type) {
	case Block, If, Try:
		if l.Breakable {
			return f.breakable(body)
		}
	}
	return f.Host.Node(body)
}
