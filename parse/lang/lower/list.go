package lower

import (
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Height returns the mark for Pop.
func (f *File) Height() int { return len(f.stack) }

// Push adds an item to the list being built.
func (f *File) Push(x ir.ExprID) { f.stack = append(f.stack, x) }

// Pop removes what was pushed since the stack had a Height. The result is valid until the next Push.
func (f *File) Pop(height int) []ir.ExprID {
	items := f.stack[height:]
	f.stack = f.stack[:height]
	return items
}

// Each lowers the children of n that p picks, and returns their values. The result is
// valid until the next Push.
func (f *File) Each(p Part, n syntax.Node, lowered func(syntax.Node) ir.ExprID) []ir.ExprID {
	height := f.Height()
	for child := range n.All() {
		if p.picks(n, child) {
			f.Push(lowered(child))
		}
	}
	return f.Pop(height)
}

// Values is Each for all the named children of n, as values.
func (f *File) Values(n syntax.Node) []ir.ExprID { return f.Each(Every, n, f.Host.Value) }

// Several returns a lone item as it is, and else a Tuple of the items.
func (f *File) Several(items ...ir.ExprID) ir.ExprID {
	if len(items) == 1 {
		return items[0]
	}
	return f.Tuple(items...)
}

// Known returns items without those that are unknown. It reuses their room.
func Known(items []ir.ExprID) []ir.ExprID {
	return slices.DeleteFunc(items, func(x ir.ExprID) bool { return x == 0 })
}

// Applied gives generic its type arguments, if it has any.
func (f *File) Applied(generic ir.ExprID, arguments ...ir.ExprID) ir.ExprID {
	if len(arguments) == 0 {
		return generic
	}
	return f.Apply(generic, arguments...)
}

// Numbered yields the named children of n with their positions, from 0.
func Numbered(n syntax.Node) iter.Seq2[int, syntax.Node] {
	return func(yield func(int, syntax.Node) bool) {
		position := 0
		for child := range n.Children() {
			if !yield(position, child) {
				return
			}
			position++
		}
	}
}
