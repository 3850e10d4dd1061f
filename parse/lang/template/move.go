package template

import (
	"cmp"
	"slices"
	"sort"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// mover turns places in a program into places in its template. Each file has just its Lines.
type mover struct {
	*Program
	from, to *ir.File
}

func (m mover) move(f *ir.File) {
	for i := range f.Positions {
		m.name(&f.Positions[i])
	}
	for i := range f.Stmts {
		if s := &f.Stmts[i]; s.Pos != 0 {
			s.Pos = m.start(s.Pos)
		}
	}
	for i := range f.Decls {
		m.name(&f.Decls[i].Pos)
		m.span(&f.Decls[i].Span)
	}
	for i := range f.Params {
		m.name(&f.Params[i].Pos)
	}
	for i := range f.Binds {
		m.name(&f.Binds[i].Pos)
		m.extent(&f.Binds[i].Extent)
	}
	for i := range f.Stores {
		m.extent(&f.Stores[i].Extent)
	}
	for i := range f.Imports {
		m.span(&f.Imports[i].Span)
	}
	for i := range f.Sites {
		m.span(&f.Sites[i].Span)
	}
	for i := range f.Branches {
		m.span(&f.Branches[i].Span)
	}
	slices.SortStableFunc(f.Branches, func(x, y ir.Branch) int {
		return cmp.Or(cmp.Compare(x.Decl, y.Decl), cmp.Compare(x.Span.Line, y.Span.Line), cmp.Compare(x.Span.Col, y.Span.Col))
	})
	for i := range f.Marks {
		m.span(&f.Marks[i].Span)
	}
	for i := range f.Diagnostics {
		d := &f.Diagnostics[i]
		lines := ir.Span{Line: d.Line, EndLine: max(d.Line, d.EndLine) + 1}
		m.span(&lines)
		if d.Line = lines.Line; d.EndLine != 0 {
			d.EndLine = lines.EndLine
		}
	}
}

// next returns the index of the first piece that ends after an offset of the program.
func (m mover) next(offset int) int {
	return sort.Search(len(m.pieces), func(i int) bool { return m.pieces[i].at+m.pieces[i].length > offset })
}

// name moves the place of a name, which in glue has none.
func (m mover) name(p *ir.Pos) {
	if *p == 0 {
		return
	}
	if i := m.next(int(*p) - 1); i < len(m.pieces) && m.pieces[i].at < int(*p) {
		*p = m.start(*p)
	} else {
		*p = 0
	}
}

// start returns the first place of the template at or after one of the program.
func (m mover) start(p ir.Pos) ir.Pos {
	i := m.next(int(p) - 1)
	if i == len(m.pieces) {
		return m.end(p)
	}
	in := m.pieces[i]
	return ir.Pos(1 + min(in.start+max(0, int(p)-1-in.at), max(in.start, in.end-1)))
}

// end returns the last place of the template at or before one of the program, as the end of an extent.
func (m mover) end(p ir.Pos) ir.Pos {
	i := m.next(int(p) - 2)
	if i < len(m.pieces) && m.pieces[i].at < int(p)-1 {
		if in := m.pieces[i]; int(p)-1 < in.at+in.length {
			return ir.Pos(1 + min(in.start+int(p)-1-in.at, in.end))
		}
		i++
	}
	if i == 0 {
		return 1
	}
	return ir.Pos(1 + m.pieces[i-1].end)
}

func (m mover) extent(e *ir.Extent) {
	if e.Start != 0 {
		e.Start = m.start(e.Start)
		e.End = max(e.Start, m.end(e.End))
	}
}

func (m mover) span(s *ir.Span) {
	if s.Line == 0 {
		return
	}
	at := func(line, col uint32) ir.Pos {
		if int(line) > len(m.from.Lines) {
			return ir.Pos(len(m.text) + 1)
		}
		return m.from.Lines[max(line, 1)-1] + ir.Pos(col)
	}
	e := ir.Extent{Start: at(s.Line, s.Col), End: at(s.EndLine, s.EndCol)}
	m.extent(&e)
	*s = m.to.SpanOf(e)
}
