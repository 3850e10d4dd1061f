// Package template is what all template languages share. A template is a source file and a
// module. Its front end writes its code out as a program of the host language, which that
// language's front end lowers; the facts are then moved back to where the template has them.
//
// The words of this package:
//
//   - The host is the language that a template's code is in, or is translated to.
//   - A piece is a stretch of the program. It is copied from the template, or respelled, or glue.
//   - Glue is text that the template does not have. Names in it have no position, and
//     a call in it lies where the next piece of the template starts.
package template

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Language completes the description of a template language from its hosts, of which the first decides.
// It needs a Key, Lower, a Lexicon, and Extensions or Shared ones.
func Language(l ir.Language, hosts ...*ir.Language) *ir.Language {
	host := hosts[0]
	for _, each := range hosts {
		l.Hosts = append(l.Hosts, each.Key)
	}
	l.Family, l.Rules, l.Isolated = host.Family, cmp.Or(l.Rules, host.Rules), l.Isolated || host.Isolated
	return &l
}

// Program is the code of one template, as it is written out. Offsets are bytes of the template, from 0.
type Program struct {
	Source string

	text   []byte
	pieces []piece
	faults []fault
}

// piece has the text from at on stand for Source[start:end].
type piece struct{ at, length, start, end int }

type fault struct {
	offset  int
	message string
}

// New starts the program of a template.
func New(src []byte) *Program { return &Program{Source: string(src)} }

// Copy adds Source[start:end]. Pieces may come in any order.
func (p *Program) Copy(start, end int) { p.Respell(p.Source[start:end], start, end) }

// Respell adds text that stands for Source[start:end], as `PriceTag` does for `price-tag`.
func (p *Program) Respell(text string, start, end int) {
	if text != "" {
		p.pieces = append(p.pieces, piece{len(p.text), len(text), start, end})
		p.text = append(p.text, text...)
	}
}

// Glue adds text that the template does not have.
func (p *Program) Glue(texts ...string) {
	for _, text := range texts {
		p.text = append(p.text, text...)
	}
}

// String returns the program so far.
func (p *Program) String() string { return string(p.text) }

const maxFaults = 20

// Diagnose reports that the template is broken at an offset.
func (p *Program) Diagnose(offset int, message string) {
	if len(p.faults) < maxFaults {
		p.faults = append(p.faults, fault{offset, message})
	}
}

// Lower returns the facts of the template. The host's front end gets the program, under a path
// whose extension suits it.
func (p *Program) Lower(host func(path string, src []byte) *ir.File, path string) *ir.File {
	f := host(path, p.text)
	own := ir.NewBuilder(p.Source).Finish()
	m := mover{p, &ir.File{Lines: f.Lines}, own}
	m.move(f)
	f.Lines, f.Decls[0].Span, f.Generated = own.Lines, own.Decls[0].Span, ir.LooksGenerated(p.Source)
	for _, each := range p.faults {
		line, _ := f.LineCol(ir.Pos(each.offset + 1))
		f.Text += each.message
		f.Offsets = append(f.Offsets, uint32(len(f.Text)))
		f.Diagnostics = append(f.Diagnostics, ir.Diagnostic{Line: line, Message: ir.Str(len(f.Offsets) - 2)})
	}
	slices.SortStableFunc(f.Diagnostics, func(a, b ir.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return f
}
