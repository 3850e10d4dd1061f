package lexical

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// table is a Lexicon, compiled.
type table struct {
	code, start *form
	keywords    map[string]bool
	commands    bool
}

type form struct {
	*ir.Form
	literal string // Open, if it matches just one text
	pattern *regexp.Regexp
	first   [256]bool // the bytes that Open may start with
	notable [256]bool // those within the form that may start something, other than its Close
	inner   []*form
	then    *form
}

// maxOpening is the most bytes that Open is matched against, which keeps a scan linear.
const maxOpening = 128

// match returns how much of a text opens the form, and the first group of that.
func (f *form) match(text []byte) (length int, group []byte) {
	if f.pattern == nil {
		if len(text) < len(f.literal) || string(text[:len(f.literal)]) != f.literal {
			return 0, nil
		}
		return len(f.literal), nil
	}
	m := f.pattern.FindSubmatch(text[:min(len(text), maxOpening)])
	if m == nil {
		return 0, nil
	}
	return len(m[0]), m[min(1, len(m)-1)]
}

var tables sync.Map // of *ir.Lexicon to *table

func tableOf(l *ir.Lexicon) *table {
	if known, ok := tables.Load(l); ok {
		return known.(*table)
	}
	c := compiler{l, map[*ir.Form]*form{}}
	t := &table{code: c.form(&ir.Form{Kind: ir.CodeForm}), start: c.form(l.Start), keywords: map[string]bool{}, commands: l.Commands}
	for word := range strings.FieldsSeq(l.Keywords) {
		t.keywords[word] = true
	}
	tables.Store(l, t)
	return t
}

type compiler struct {
	*ir.Lexicon
	done map[*ir.Form]*form // a form may lie within itself
}

func (c compiler) form(given *ir.Form) *form {
	if f := c.done[given]; f != nil || given == nil {
		return f
	}
	f := &form{Form: given}
	if c.done[given] = f; f.Open != "" {
		f.compileOpening()
	}
	f.then, f.notable['\\'] = c.form(f.Then), f.Escapes
	for _, text := range append([]string{f.Nest}, f.Stops...) {
		if text != "" {
			f.notable[text[0]] = true
		}
	}
	inner := f.Inner
	if inner == nil && f.Kind == ir.CodeForm {
		inner = c.Forms
	}
	for _, each := range inner {
		f.inner = append(f.inner, c.form(each))
		for b, starts := range c.form(each).first {
			f.notable[b] = f.notable[b] || starts
		}
	}
	return f
}

func (f *form) compileOpening() {
	if literal, isWhole := regexp.MustCompile(f.Open).LiteralPrefix(); isWhole && !strings.Contains(f.Close, "$1") {
		f.literal, f.first[literal[0]] = literal, true
		return
	}
	f.pattern = regexp.MustCompile(`\A(?:` + f.Open + `)`)
	tree, _ := syntax.Parse(f.Open, syntax.Perl) // it has just compiled
	program, _ := syntax.Compile(tree.Simplify())
	f.addFirst(program, uint32(program.Start))
}

func (f *form) addFirst(program *syntax.Prog, at uint32) {
	switch step := &program.Inst[at]; step.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		f.addFirst(program, step.Arg)
		fallthrough
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		f.addFirst(program, step.Out)
	default:
		for b := range f.first {
			f.first[b] = f.first[b] || step.MatchRune(rune(b))
		}
	}
}
