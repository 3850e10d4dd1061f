package template

import (
	"hash/fnv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Ask opens a call that LowerAsks makes a mark of, at Source[start:end]. Its first argument is the name that
// is asked for. With no kind, the arguments are just evaluated.
func (p *Program) Ask(kind ir.MarkKind, start, end int) {
	p.Respell(kind.AsCallee(), start, end)
	p.Glue("(")
}

// Unescaped opens the call that stands for printing something as it is.
func (p *Program) Unescaped() { p.Glue(ir.Unescaped, "(") }

// Quote adds a string literal that stands for Source[start:end], without the characters that a host may read as more than text.
func (p *Program) Quote(text string, start, end int) {
	p.Respell(strconv.Quote(strings.Map(func(r rune) rune {
		if r < ' ' || r == '$' || r == '\\' || r == '"' || !strconv.IsPrint(r) {
			return -1
		}
		return r
	}, text)), start, end)
}

// LowerAsks is Lower for a program that has Asks. Others know the template by the ends of a path, if that is given.
func (p *Program) LowerAsks(host func(path string, src []byte) *ir.File, path, knownAs string) *ir.File {
	f := p.Lower(host, path)
	if f.Decls[0].BodyHash = Hash(p.Source); knownAs != "" {
		f.Hints = append(f.Hints, ir.HintRow{Kind: ir.IsLoadedByName, Name: addText(f, knownAs)})
	}
	for i := range f.Diagnostics {
		f.Diagnostics[i].Message = addText(f, madeUp.ReplaceAllString(f.Str(f.Diagnostics[i].Message), ""))
	}
	f.Marks = nil // a template is no script of its own
	f.Sites = slices.DeleteFunc(f.Sites, func(s ir.Site) bool {
		call := f.Exprs[s.Expr]
		kind, isAsk := ir.AskedBy(f.LastName(s.Expr))
		if call.Kind == ir.Call && f.Exprs[call.X()].Kind == ir.Name && f.LastName(s.Expr) == ir.Unescaped {
			f.Exprs[call.X()].Kind, f.Exprs[call.X()].B = ir.Builtin, 0
			return true
		} else if !isAsk || call.Kind != ir.Call {
			return isAsk
		}
		f.Positions[f.Plain(call.X())] = 0
		if args := f.List(call.Items()); kind != 0 && len(args) > 0 {
			f.Marks = append(f.Marks, ir.Mark{Span: s.Span, Decl: f.Scopes[s.Scope].Decl, Named: args[0], Kind: kind})
		}
		return true
	})
	return f
}

// madeUp finds the calls that a message should not quote.
var madeUp = regexp.MustCompile(`__asks\d+|` + ir.Unescaped)

func addText(f *ir.File, text string) ir.Str {
	f.Text += text
	f.Offsets = append(f.Offsets, uint32(len(f.Text)))
	return ir.Str(len(f.Offsets) - 2)
}

// Hash is the BodyHash of a template, whose text counts as its code does. It ignores layout.
func Hash(text string) uint64 {
	h := fnv.New64a()
	for word := range strings.FieldsSeq(text) {
		_, _ = io.WriteString(h, word) // a hash takes all
	}
	return h.Sum64()
}

// IsInWord reports whether a byte may be part of a name.
func IsInWord(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

// WordEnd returns where the name that starts at an offset ends. Some more bytes may count as letters.
func (p *Program) WordEnd(at int, also string) int {
	for at < len(p.Source) && (IsInWord(p.Source[at]) || strings.IndexByte(also, p.Source[at]) >= 0) {
		at++
	}
	return at
}

// Past returns the first offset from one on that has none of some bytes.
func (p *Program) Past(at int, set string) int {
	return len(p.Source) - len(strings.TrimLeft(p.Source[at:], set))
}

// Sees reports whether a text starts at an offset.
func (p *Program) Sees(at int, text string) bool {
	return at <= len(p.Source) && strings.HasPrefix(p.Source[at:], text)
}

// Spaces are the bytes that part words.
const Spaces = " \t\r\n"
