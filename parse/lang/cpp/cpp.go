// Package cpp is the front end for C++.
//
// The grammar fails on most real headers, since their macros are not expanded, so
// this package reads the tokens of package lex itself. With their brackets matched, a
// construct that it misreads costs no more than its own statement. A name is taken for
// a macro by its capitals and its place.
//
// A pointer or an array is a prelude type that `->`, `*` and `[]` unwrap, so `p.reset()`
// and `p->reset()` differ. References and const only qualify a type, to tell twins apart.
//
// It does not see operators, conversions or destructors as calls, the whole functions that macros
// define, which specialisation of a template is chosen, or calls on a template's parameter.
package cpp

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/c"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// Language describes C++. A .h file is given to it by its content: see IsHeader.
var Language = &ir.Language{
	Key:        "cpp",
	Extensions: []string{".cc", ".cpp", ".cxx", ".c++", ".cppm", ".ixx", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".tpp"},
	Lower:      lowerFile,
	Lexicon:    c.Language.Lexicon,
	Family:     c.Language.Family,
	Rules:      rules,
}

// Names in the prelude.
const (
	pointerType = "__pointer"
	textType    = "__text" // char*
	stringType  = "__string"
	viewType    = "__view"
	derefMember = "__deref__"
)

var rules = &ir.Rules{
	Typing:      ir.StaticTyping,
	NameRules:   ir.NameRules{Separator: "::", ImplicitSelf: true, UnitsSpanPrograms: true, TextualInclusion: true, UnknownIsExternal: true},
	MemberRules: ir.MemberRules{Subclassing: true, StaticsHide: true},
	CallRules:   ir.CallRules{Overloading: true, ArgumentNamespaces: true, ConvertingConstructors: true},
	Builtins: ir.Builtins{
		Implicit: "main wmain WinMain wWinMain DllMain operator* .operator* swap .begin .end .value_type .iterator_category .difference_type .pointer .reference .promise_type",
		String:   textType, Integer: "int", Boolean: "bool", Null: lex.NullType, Sequence: pointerType,
		Promoted:   []string{"bool", "char", "uint8_t", "short"},
		CallMember: "operator()", IndexMember: "operator[]", IterateMember: "begin", NextMember: "operator*",
		DerefMember: derefMember,
		Collectors:  []string{"push_back", "emplace_back", "push", "emplace", "insert_or_assign"},
		Primitives: map[string][]string{
			textType:   {"bool", viewType, stringType},
			"string":   {viewType},
			"bool":     {"int", "unsigned", "long", "size_t", "double"},
			"char":     {"int", "unsigned", "long", "size_t", "uint8_t", "short", "double", "bool"},
			"uint8_t":  {"int", "unsigned", "long", "size_t", "char", "short", "double", "bool"},
			"short":    {"int", "unsigned", "long", "size_t", "double", "char", "uint8_t", "bool"},
			"int":      {"long", "unsigned", "size_t", "short", "double", "float", "uint8_t", "char", "bool"},
			"unsigned": {"size_t", "int", "long", "short", "double", "float", "uint8_t", "char", "bool"},
			"long":     {"size_t", "int", "unsigned", "short", "double", "float", "uint8_t", "char", "bool"},
			"size_t":   {"long", "unsigned", "int", "short", "double", "float", "uint8_t", "char", "bool"},
			"float":    {"double", "int", "long", "unsigned", "size_t", "bool"},
			"double":   {"float", "long", "int", "size_t", "unsigned", "bool"},
		},
	},
}

// lowerer makes the facts of one file.
type lowerer struct {
	lex.File
	region
	named  mention         // the latest name that may be a function's
	listed []ir.ExprID     // such names in the initialiser being lowered
	first  *lex.Token      // of the item being lowered
	macros []ir.Decl       // in the order of their lines
	each   ir.ExprID       // what the variable of a range loop is, while that is declared
	typed  map[ir.Str]bool // the variables of the current function whose type is written
	// opened has the namespaces that each macro of the file opens, and closers the macros that close some.
	opened  map[string]lex.Tokens
	closers map[string]bool
	depth   int
}

// region is what holds for the declarations between a pair of braces.
type region struct {
	class                *record // whose members they are
	inBody, inLocalClass bool
	inMethod             bool
	internal             bool // in an unnamed namespace
	externC              bool
	rest                 *lex.Digest // of what has no node of its own
}

func lowerFile(path string, src []byte) *ir.File {
	l := &lowerer{File: lex.Start(path, src, lex.CPP), typed: map[ir.Str]bool{}}
	defer l.Release()
	l.rest = &lex.Digest{}
	l.Wildcard(l.Path(l.Declared(0), lex.TagNamespace)).Textual = true
	for _, d := range l.Directives {
		classify(d)
		l.Directive(d, l.macroBody)
		l.namespaceMacro(d)
	}
	l.macros = slices.DeleteFunc(slices.Clone(l.Decls), func(d ir.Decl) bool { return !d.Is(ir.Macro) })
	classify(l.Code)
	classify(l.Aside)
	for i := range l.Code {
		if t := &l.Code[i]; t.Reach == 0 && t.IsOneOf("()[]{}") {
			l.diagnose(t, "unmatched ")
		}
	}
	l.items(l.Code)
	l.Decl(0).BodyHash = l.rest.Sum() + l.Settings
	l.ReferToClosures()
	return l.Finish()
}

const maxDiagnostics = 20

func (l *lowerer) diagnose(t *lex.Token, problem string) {
	if n := len(l.Diagnostics); n < maxDiagnostics && t.Line > 0 && (n == 0 || l.Diagnostics[n-1].Line != t.Line) {
		l.Diagnose(t.Line, problem+t.Text)
	}
}

const maxDepth = 256

// descend reports whether the construct at t may be entered. If so, ascend must follow.
func (l *lowerer) descend(t *lex.Token) bool {
	if l.depth == maxDepth {
		l.diagnose(t, "nested too deeply at ")
		return false
	}
	l.depth++
	return true
}

func (l *lowerer) ascend() { l.depth-- }

// classify gives the keywords of C++ their kinds.
func classify(ts lex.Tokens) {
	for i := range ts {
		t := &ts[i]
		if !t.IsWord() {
			continue
		}
		switch t.Text {
		case "auto", "bool", "wchar_t", "char8_t", "char16_t", "char32_t":
			t.Kind = lex.TypeWord
		case "class":
			t.Kind = lex.TagWord
		case "constexpr", "consteval", "constinit", "virtual", "explicit", "mutable", "friend", "typename", "thread_local":
			t.Kind = lex.QualifierWord
		case "new", "delete", "throw", "try", "catch", "this", "operator", "template", "namespace", "using", "noexcept",
			"public", "protected", "private", "requires", "concept", "co_await", "co_return", "co_yield", "alignof", "typeid":
			t.Kind = lex.ControlWord
		case "true", "false", "nullptr", "NULL":
			t.Kind = lex.Constant
		case "and", "or", "not":
			t.Kind = lex.Punctuation
		case "restrict", "typeof", "offsetof":
			t.Kind = lex.Identifier
		}
	}
}

// cursor is a place in a run of tokens.
type cursor struct {
	lex.Tokens
	at  int
	end int // of what ahead last returned
}

func (c *cursor) done() bool            { return c.at >= len(c.Tokens) }
func (c *cursor) token() *lex.Token     { return c.At(c.at) }
func (c *cursor) previous() *lex.Token  { return c.At(min(c.at, len(c.Tokens)) - 1) }
func (c *cursor) sees(text string) bool { return c.Is(c.at, text) }

func (c *cursor) accept(text string) bool {
	if !c.sees(text) {
		return false
	}
	c.at++
	return true
}

// group passes a token, or the brackets that it opens, and returns what they hold.
func (c *cursor) group() lex.Tokens {
	inside := c.Inside(c.at)
	c.at = c.Skip(c.at)
	return inside
}

// until passes tokens and groups up to one of some marks, and returns them.
func (c *cursor) until(marks string) lex.Tokens {
	start := min(c.at, len(c.Tokens))
	for !c.done() && !c.token().IsOneOf(marks) {
		c.group()
	}
	return c.since(start)
}

// ahead returns the statement or the declaration at the cursor, as far as a glance tells: up
// to a semicolon, or to braces after which a word starts another line.
func (c *cursor) ahead() lex.Tokens {
	if c.end <= c.at { // else the same tokens would be passed again for each macro among them
		for c.end = c.at; c.end < len(c.Tokens); {
			t := &c.Tokens[c.end]
			c.end = c.Skip(c.end)
			if next := c.At(c.end); t.Text == ";" || t.Text == "{" && next.IsWord() && next.Line > c.At(c.end-1).Line {
				break
			}
		}
	}
	return c.Tokens[min(c.at, c.end, len(c.Tokens)):min(c.end, len(c.Tokens))]
}

// take passes the tokens up to end, and returns them.
func (c *cursor) take(end int) lex.Tokens {
	start := c.at
	c.at = end
	return c.since(start)
}

func (c *cursor) since(start int) lex.Tokens {
	end := min(c.at, len(c.Tokens))
	return c.Tokens[min(start, end):end]
}

func spanOf(ts lex.Tokens) ir.Span { return lex.SpanOf(ts.At(0), ts.At(len(ts)-1)) }
