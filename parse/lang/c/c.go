// Package c is the front end for C sources and headers.
//
// C cannot be parsed without its macros, so the grammar never sees a whole file.
// The tokens are first cut into top-level items; each is rid of what only a
// preprocessor could explain, and parsed on its own. An error therefore stays within
// one item, and a call that the grammar loses there is still taken from the tokens.
//
// A macro with parameters or statements is a function that calls what its body calls. One is
// expanded only where it defines functions, and then only in its own file. Any other macro is a
// constant, and one that lists fields is also a struct that others embed.
// Every branch of an #if is kept unless it is plainly dead, so the graph is the union
// of all configurations; among statements, its branches are arms. Pointers and arrays
// stand for what they hold, and `a[i]` is `*(a + i)`.
package c

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/c"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Language describes C.
var Language = &ir.Language{
	Key:          "c",
	Extensions:   []string{".c", ".h"},
	Shared:       []string{".def"},
	Holds:        isFragment,
	Interpreters: []string{"tcc"},
	Lower:        lowerFile,
	Lexicon:      lexicon,
	Isolated:     true,
	Family: &ir.Family{
		IsManifest: func(string) bool { return false },
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule},
	},
	Rules: &ir.Rules{
		Typing:    ir.StaticTyping,
		NameRules: ir.NameRules{Separator: ".", UnitsSpanPrograms: true, TextualInclusion: true, UnknownIsExternal: true},
		CallRules: ir.CallRules{LooseArity: true, CallConverts: true},
		Builtins: ir.Builtins{
			Implicit: "main wmain WinMain wWinMain DllMain",
			// C converts and has no operators of a program's own, so `table + kind` is never of the enum's type.
			Primitives: map[string][]string{"char": {"int"}, "short": {"int"}},
		},
	},
}

// isFragment reports whether a .def file is C for others to include, such as a table of uses of a
// macro. A linker's list of exports has no comment or directive of C's at its head.
func isFragment(_ string, src []byte) bool {
	return slices.ContainsFunc([]string{"/*", "//", "#if", "#define", "#include"}, func(start string) bool {
		return bytes.HasPrefix(bytes.TrimSpace(src), []byte(start))
	}) && bytes.ContainsRune(src, '(')
}

//go:embed prelude.txtar
var prelude string

var parser = syntax.Bundled(grammar.GetLanguage)

// lowerer makes the facts of one file.
type lowerer struct {
	lex.File
	excerpt                   // what was last parsed
	statics   map[string]bool // the functions that a prototype has declared static
	published map[string]bool // the names that a macro lists as exports
	tags      []ir.DeclID     // the tagged types of the top scope
	makers    map[string]maker
	inBody    bool
}

func lowerFile(path string, src []byte) *ir.File {
	l := &lowerer{File: lex.Start(path, src, lex.C), statics: map[string]bool{}, published: map[string]bool{}}
	defer l.Release()
	l.Forms, l.Host, l.Respelled = forms, l, l.written
	var rest lex.Digest
	directives := l.Directives
	l.makers = findMakers(directives)
	for item := range items(l.Code, l.makers) {
		for ; len(directives) > 0 && directives[0][0].Start < item.tokens[0].Start; directives = directives[1:] {
			l.directive(directives[0])
		}
		if l.item(item); item.body == nil {
			rest.Add(item.tokens)
		}
	}
	for _, directive := range directives {
		l.directive(directive)
	}
	l.offerTags()
	l.publish()
	l.Decl(0).BodyHash = rest.Sum() + l.Settings
	return l.Finish()
}

func (l *lowerer) item(it item) {
	defer l.Resume(l.Within(l.TextOf(it.tokens)))
	if it.kind == functionItem {
		l.function(it)
		return
	}
	defer l.Sweep(it.tokens, l.Progress())
	switch it.kind {
	case invocationItem:
		l.References(it.tokens[1:])
		l.codeAmong(it.tokens)
		if strings.Contains(it.tokens[0].Text, "EXPORT") && it.tokens.IsApplied(0) {
			l.published[it.tokens.At(2).Text] = true
		}
		if m, ok := l.makers[it.tokens[0].Text]; ok && it.tokens.IsApplied(0) {
			l.madeFunctions(m, it.tokens)
		}
	case declarationItem:
		l.Statements(l.parse("", it.tokens, "", inFile))
		l.diagnose()
		l.madeEnumerators(it.tokens)
	}
}

// madeEnumerators declares those that macros spell in the enums of a declaration.
func (l *lowerer) madeEnumerators(ts lex.Tokens) {
	for i := range ts {
		if ts.Is(i, "{") && (ts.Is(i-1, "enum") || ts.Is(i-2, "enum")) {
			for _, e := range l.MadeEnumerators(ts[i:min(ts.Skip(i), len(ts))]) {
				l.BindEnumerator(e, 0, ir.Internal)
			}
		}
	}
}

// codeAmong takes the calls from statements that are given to a macro outside any function.
//
//	TRACE_EVENT(open, TP_fast_assign( strcpy(entry->name, name); ));
func (l *lowerer) codeAmong(ts lex.Tokens) {
	clear(l.Locals)
	for i := 1; i < len(ts); i++ {
		inside := ts.Inside(i)
		if !ts.Is(i, "(") || !inside.At(len(inside)-1).IsOneOf(";}") || !slices.ContainsFunc(inside, func(t lex.Token) bool { return t.Text == ";" }) {
			continue
		}
		l.StrayCalls(inside)
		i = ts.Skip(i) - 1
	}
}

const maxDiagnostics = 20

// diagnose reports the first error in what was last parsed.
func (l *lowerer) diagnose() {
	for n := range l.tree.Errors() {
		if t := l.first(n); len(l.Diagnostics) < maxDiagnostics && t.Line > 0 {
			l.Diagnose(t.Line, "syntax error at "+l.Written(t, l.last(n)))
			l.Diagnostics[len(l.Diagnostics)-1].EndLine = max(t.Line, l.last(n).Line)
		}
		return
	}
}
