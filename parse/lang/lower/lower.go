// Package lower holds what the front ends built on tree-sitter have in common.
package lower

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// File is a tree and the facts being made from it. Front ends embed it.
type File struct {
	*ir.Builder
	Tree *syntax.Tree
}

const maxDiagnostics = 20

// Start begins the facts of a tree, with its syntax errors as diagnostics.
func Start(tree *syntax.Tree) File {
	f := File{ir.NewBuilder(ir.Span(tree.FileSpan())), tree}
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

// Done returns the facts.
func (f File) Done() *ir.File {
	f.Decl(0).BodyHash = f.Tree.Root().Hash()
	return f.Finish()
}

// Span returns where n lies.
func Span(n syntax.Node) ir.Span { return ir.Span(n.Span()) }

// Between returns the span from the start of first to the end of last.
func (f File) Between(first, last syntax.Node) ir.Span {
	if !first.Exists() {
		return Span(last)
	}
	return ir.Span(f.Tree.SpanOf(first.Start(), max(first.End(), last.End())))
}

// Close leaves the current declaration, whose source is n.
func (f File) Close(n syntax.Node) {
	if d := f.Decl(f.Current()); d.IsNode() {
		d.BodyHash = n.Hash()
	} else if d.Kind == ir.Function && !d.Is(ir.Abstract) && !f.Test {
		d.BodyHash = n.Digest() // it may yet get a node, as a route's handler does
	}
	f.Leave()
}

// DocComment stores the comments that end on the lines just above n, without their markers.
func (f File) DocComment(n syntax.Node) ir.Str {
	var text string
	for c := n.Previous(); strings.HasSuffix(c.Kind(), "comment"); n, c = c, c.Previous() {
		span := c.Span()
		if span.EndLine+1 < n.Span().Line || c.Previous().Span().EndLine == span.Line {
			break
		}
		text = uncomment(c.Text()) + text
		if strings.HasPrefix(c.Text(), "/*") || len(text) > 1<<12 {
			break
		}
	}
	return f.Doc(text)
}

func uncomment(comment string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
		text.WriteString(strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "/*#!"), " "))
		text.WriteByte('\n')
	}
	return text.String()
}
