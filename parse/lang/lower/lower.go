// Package lower turns the syntax that most languages share into facts, for the front ends
// built on tree-sitter.
//
// A form is a piece of syntax with a common meaning, such as If or Loop, and a part picks
// the child of a node that plays a role in it. A front end lists its grammar's forms:
//
//	"while_statement": lower.Loop{Cond: lower.Field("condition"), Body: lower.Field("body")},
//
// The front end is the host. Its own switch takes the nodes that are particular to its
// language, and leaves the rest to File.Lower, whose forms hand their parts back to it.
// Declarations differ too much for forms, and share only helpers such as Each and Inherit.
// Odd syntax stays a function of the host, written with the same calls of ir.Builder.
package lower

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// File is a tree and the facts being made from it. Front ends embed it.
type File struct {
	*ir.Builder
	Tree  *syntax.Tree
	Forms Forms
	Host  Host

	stack []ir.ExprID // the items of the lists being built
}

// Host is what the forms ask of a front end. Each method takes absent nodes too.
type Host interface {
	// Node lowers any declaration, statement or expression, and returns its value, if any.
	Node(n syntax.Node) ir.ExprID
	// Value is Node for an expression whose value is passed on, and which may so refer to a function.
	Value(n syntax.Node) ir.ExprID
	// Receive gives a value to the target of `=`, of a loop or of a handler, which may be a pattern.
	Receive(target syntax.Node, value ir.ExprID)
	// Match lowers the label of a case: it binds the names in it, and returns the test that it makes.
	Match(label syntax.Node, subject ir.ExprID) ir.ExprID
}

// Form is a piece of syntax whose meaning languages share.
type Form interface {
	// Lower records what n does, and returns its value, if any.
	Lower(f *File, n syntax.Node) ir.ExprID
}

// Forms gives the form of some kinds of node.
type Forms map[string]Form

// Lower lowers n by its form. Of a node that has none, such as an ERROR, it lowers the children.
func (f *File) Lower(n syntax.Node) ir.ExprID {
	if form, ok := f.Forms[n.Kind()]; ok {
		return form.Lower(f, n)
	}
	f.Statements(n)
	return 0
}

// Statement lowers a node whose value is dropped.
func (f *File) Statement(n syntax.Node) {
	if n.Exists() {
		outer := f.Within(n.Text())
		f.Eval(f.Host.Node(n))
		f.Resume(outer)
	}
}

// Statements lowers each named child of n as a statement.
func (f *File) Statements(n syntax.Node) {
	for child := range n.Children() {
		f.Statement(child)
	}
}

const maxDiagnostics = 20

// Start begins the facts of a tree, with its syntax errors as diagnostics.
func Start(tree *syntax.Tree) File {
	f := File{Builder: ir.NewBuilder(tree.Source()), Tree: tree}
	for n := range tree.Errors() {
		if len(f.Diagnostics) == maxDiagnostics {
			break
		}
		if n.Kind() == syntax.ErrorKind {
			f.Diagnose(n.Span().Line, "syntax error at "+n.Text())
		} else {
			f.Diagnose(n.Span().Line, "missing "+n.Kind())
		}
		f.Diagnostics[len(f.Diagnostics)-1].EndLine = n.Span().EndLine
	}
	f.Generated = ir.LooksGenerated(tree.Root().Text())
	return f
}

// Done returns the facts, and releases the tree.
func (f *File) Done() *ir.File {
	f.Decl(0).BodyHash = f.Tree.Root().Hash()
	f.Tree.Release()
	return f.Finish()
}

// Span returns where n lies.
func Span(n syntax.Node) ir.Span { return ir.Span(n.Span()) }

// Between returns the span from the start of first to the end of last.
func (f *File) Between(first, last syntax.Node) ir.Span {
	if !first.Exists() {
		return Span(last)
	}
	return ir.Span(f.Tree.SpanOf(first.Start(), max(first.End(), last.End())))
}

// DocComment stores the comments that end on the lines just above n, without their markers.
func (f *File) DocComment(n syntax.Node) ir.Str {
	var nearby [64]string
	lines := nearby[:0] // from the last to the first
	for c := n.Previous(); strings.HasSuffix(c.Kind(), "comment"); n, c = c, c.Previous() {
		span := c.Span()
		if span.EndLine+1 < n.Span().Line || c.Previous().Span().EndLine == span.Line {
			break
		}
		for rest := strings.TrimSuffix(c.Text(), "*/"); rest != ""; {
			start := strings.LastIndexByte(rest[:len(rest)-1], '\n') + 1
			line := strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(rest[start:]), "/*#!"), " ")
			rest, lines = rest[:start], append(lines, line)
		}
		if strings.HasPrefix(c.Text(), "/*") {
			break
		}
	}
	slices.Reverse(lines)
	return f.Doc(strings.Join(lines, "\n"))
}
