package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// extent is a run of bytes in the source.
type extent struct{ start, end int }

func (l *lowerer) offset(pos token.Pos) int { return min(max(int(pos)-l.base, 0), len(l.src)) }

func (l *lowerer) lineOf(offset int) int {
	for near := l.line; near < min(l.line+4, len(l.lines)-1) && l.lines[near] <= offset; near++ {
		if offset < l.lines[near+1] {
			return near
		}
	}
	after, _ := slices.BinarySearch(l.lines, offset+1)
	return after - 1
}

func (l *lowerer) spanOf(start, end int) ir.Span {
	end = max(start, end)
	l.line = l.lineOf(start)
	last := l.lineOf(end)
	return ir.Span{
		Line: uint32(l.line + 1), Col: uint32(start - l.lines[l.line]),
		EndLine: uint32(last + 1), EndCol: uint32(end - l.lines[last]),
	}
}

func (l *lowerer) between(start, end token.Pos) ir.Span {
	return l.spanOf(l.offset(start), l.offset(end))
}

func (l *lowerer) span(n ast.Node) ir.Span { return l.between(n.Pos(), n.End()) }

func (l *lowerer) slice(start, end token.Pos) string {
	return l.src[l.offset(start):max(l.offset(start), l.offset(end))]
}

func (l *lowerer) text(n ast.Node) string { return l.slice(n.Pos(), n.End()) }

// written returns a name as a slice of the source, which gives it a position. The parser's is a copy.
func (l *lowerer) written(name *ast.Ident) string {
	if rest := l.src[l.offset(name.NamePos):]; strings.HasPrefix(rest, name.Name) {
		return rest[:len(name.Name)]
	}
	return name.Name
}

// close leaves the current declaration, whose source is n.
func (l *lowerer) close(n ast.Node) {
	if d := l.Decl(l.Current()); d.IsNode() {
		d.BodyHash = l.hash(l.offset(n.Pos()), l.offset(n.End()))
	} else if d.Kind == ir.Function && !l.Test { // it may yet get a node, as a route's handler does
		d.BodyHash = l.digest(n)
	}
	l.Leave()
}
