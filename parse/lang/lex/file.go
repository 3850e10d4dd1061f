package lex

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
)

// File is a source's tokens and the facts being made from them. Front ends embed it.
type File struct {
	lower.File
	*Source
	jumps
	Locals      map[string]bool // the variables of the current function
	staticWords map[string]bool // static, and the macros that mean it
	spots       []spot          // the room of a sweep
	lists       lists
	paths       map[string]string // of the macros that name a header
}

// TagNamespace is where C files list their tags for C++ files, which look there last.
const TagNamespace = "struct *"

// Start begins the facts of a file.
func Start(path string, src []byte, dialect Dialect) File {
	s := Scan(src, dialect)
	f := File{Source: s, Locals: map[string]bool{}, staticWords: map[string]bool{"static": true, "STATIC": true}}
	f.Builder = ir.NewBuilder(s.Text)
	f.Test, f.Generated = isTest(path), ir.LooksGenerated(s.Text)
	f.findLists()
	if bit, ok := Processor(path); ok {
		f.Excluded[1] = ^(1 << bit)
	}
	return f
}

// SaysStatic reports whether specifiers hold static, or a macro that means it.
func (f *File) SaysStatic(specifiers Tokens) bool {
	return slices.ContainsFunc(specifiers, func(t Token) bool { return f.staticWords[t.Text] })
}

// MadeName names the function that a macro declares: TEST_empty for TEST(empty).
func MadeName(macro string, arguments Tokens) string {
	name := macro
	if arguments.Kind(0) == StringLiteral {
		isApart := func(r rune) bool { return r >= utf8.RuneSelf || !isWordByte(byte(r)) }
		return name + "_" + strings.Join(strings.FieldsFunc(arguments[0].Text, isApart), "_")
	}
	for i := 0; i < 3 && arguments.Kind(i) == Identifier && (i+1 == len(arguments) || arguments.Is(i+1, ",")); i += 2 {
		name += "_" + arguments[i].Text
	}
	return name
}

// Parameter declares the next parameter of the open function.
func (f *File) Parameter(p ir.Param, name string) {
	p.Name, p.Pos, f.Locals[name] = f.Str(name), f.PosOf(name), true
	f.Param(p)
}

// AsideWithin returns the tokens that were set aside from a body.
func (f *File) AsideWithin(body Tokens) Tokens {
	index := func(t *Token) int {
		i, _ := slices.BinarySearchFunc(f.Aside, t.Start, func(t Token, at uint32) int { return int(t.Start) - int(at) })
		return i
	}
	return f.Aside[index(&body[0]):index(&body[len(body)-1])]
}

// StrayCalls makes sites for the calls that the grammar did not see. Their receivers
// and arguments are unknown.
func (f *File) StrayCalls(ts Tokens) {
	for i := range ts {
		t := &ts[i]
		if !ts.IsApplied(i) || t.Marks&Claimed != 0 || t.Text == "defined" {
			continue
		}
		var callee ir.ExprID
		switch before := ts.At(i - 1); {
		case before.IsSpecifier() && before.Line == t.Line && before.Marks&Terminated == 0:
			continue // a declaration
		case before.Text == "." || before.Text == "->" || f.Locals[t.Text]:
			callee = f.Member(0, t.Text)
		default:
			callee = f.Name(t.Text)
		}
		f.Site(ir.CallSite, f.Call(callee), SpanOf(t, &ts[ts.Skip(i+1)-1]))
	}
}

// References makes sites for the arguments of a macro, which may register functions.
func (f *File) References(ts Tokens) {
	for i := range ts {
		if t := &ts[i]; t.Kind == Identifier && ts.At(i-1).IsOneOf("(,&") && ts.At(i+1).IsOneOf(",)") {
			f.Site(ir.ReferenceSite, f.Name(t.Text), SpanOf(t, t))
		}
	}
}

func isTest(file string) bool {
	dir, name := path.Split(strings.TrimSuffix(file, path.Ext(file)))
	dir = "/" + dir
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || strings.HasSuffix(name, "_unittest") ||
		strings.Contains(dir, "/tests/") || strings.Contains(dir, "/test/")
}
