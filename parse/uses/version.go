package uses

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Source gives the text of a program's files, as it was parsed.
type Source interface {
	Text(path string) ([]byte, error)
	// Where says what sort of text lies at each of some rising offsets.
	Where(path string, text []byte, offsets []int) []graph.Where
}

// Version is one side of a comparison.
type Version struct {
	*Program
	Source
}

// listing is the text of a file, with its nodes and symbols.
type listing struct {
	*index.File
	*fileSymbols
	source   Source
	text     []byte
	nodes    []*graph.Node // without the module, sorted by where they start
	module   *graph.Node
	comments []bool // by offset; made when first needed
}

// listing returns nil for a file that the version lacks.
func (v Version) listing(path string) (*listing, error) {
	f := v.file(path)
	if f == nil {
		return nil, nil
	}
	text, err := v.Text(path)
	if err != nil {
		return nil, err
	}
	g, own := v.state.Graph(), v.state.NodesOf(f)
	l := &listing{File: f, fileSymbols: v.symbolsOf(f), source: v.Source, text: text, module: g.Node(own[0])}
	for _, n := range own[1:] {
		l.nodes = append(l.nodes, g.Node(n))
	}
	slices.SortStableFunc(l.nodes, func(a, b *graph.Node) int { return cmp.Compare(start(a), start(b)) })
	return l, nil
}

func (l *listing) symbols() []*graph.Node {
	if l == nil {
		return nil
	}
	return l.fileSymbols.nodes
}

// stretch is a half-open run of offsets in a text.
type stretch struct{ from, to int }

func (l *listing) offset(line, col uint32) int {
	if line == 0 || int(line) > len(l.Lines) {
		return len(l.text)
	}
	return min(int(l.Lines[line-1])-1+int(col), len(l.text))
}

func (l *listing) stretchOf(n *graph.Node) stretch {
	return stretch{l.offset(n.Span.Line, n.Span.Col), l.offset(n.Span.EndLine, n.Span.EndCol)}
}

// nameAt returns the offset of a symbol's name.
func (l *listing) nameAt(symbol *graph.Node) int {
	return min(int(positionOf(l.byID[symbol.ID]))-1, len(l.text))
}

// line returns the text of a line, without its white space.
func (l *listing) line(number uint32) string {
	return string(bytes.Join(bytes.Fields(l.text[l.offset(number, 0):l.offset(number+1, 0)]), nil))
}

// within returns those of some nodes, which are sorted by where they start, that lie within a stretch.
func (l *listing) within(s stretch, sorted []*graph.Node) (found []*graph.Node) {
	first, _ := slices.BinarySearchFunc(sorted, s.from, func(n *graph.Node, from int) int { return cmp.Compare(l.stretchOf(n).from, from) })
	for _, n := range sorted[first:] {
		if own := l.stretchOf(n); own.from >= s.to {
			break
		} else if own.to <= s.to {
			found = append(found, n)
		}
	}
	return found
}

// code returns the text of a stretch without comments, white space, and what lies in some holes, which are sorted.
func (l *listing) code(s stretch, holes []*graph.Node) string {
	if l.comments == nil {
		l.findComments()
	}
	var kept []byte
	add := func(to int) {
		for ; s.from < min(to, s.to); s.from++ {
			if c := l.text[s.from]; c > ' ' && !l.comments[s.from] {
				kept = append(kept, c)
			}
		}
	}
	for _, n := range holes {
		hole := l.stretchOf(n)
		add(hole.from)
		s.from = max(s.from, hole.to)
	}
	add(s.to)
	return string(kept)
}

func (l *listing) findComments() {
	var offsets []int
	for i, c := range l.text {
		if c > ' ' {
			offsets = append(offsets, i)
		}
	}
	l.comments = make([]bool, len(l.text))
	for i, where := range l.source.Where(l.Path, l.text, offsets) {
		l.comments[offsets[i]] = where == graph.InComment
	}
}

// unformatted returns code without what a formatter may add, drop or respell.
func unformatted(code string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"'(),;`, r) {
			return -1
		}
		return r
	}, code)
}

// FirstPath returns that of the first file whose path passes a test, or "".
func (p *Program) FirstPath(keep func(path string) bool) string {
	for _, f := range p.state.Files() {
		if keep(f.Path) {
			return f.Path
		}
	}
	return ""
}
