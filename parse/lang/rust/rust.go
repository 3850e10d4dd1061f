// Package rust describes Rust source to the linker.
//
// A unit is a file. In types, references, `dyn` and `impl Trait` are erased to the type or the
// bounds behind them, with a qualifier. The arguments of a macro are read as the expressions or items
// that they look like.
//
// It does not expand macros, so it sees neither the calls in a macro_rules body nor
// the items that a macro writes. It does not evaluate cfg: every alternative is in
// the graph. Operators, destructors and the conversions behind `?` and `into` are not
// calls. A type that only a later use settles, as in `let v = Vec::new()`, is unknown.
package rust

import (
	_ "embed"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Language is the Rust front end.
var Language = &ir.Language{
	Key:          "rust",
	Extensions:   []string{".rs"},
	Interpreters: []string{"rust-script", "cargo", "run-cargo-script"},
	LineFeedOnly: true,
	Lower:        lowerFile,
	Lexicon:      lexicon,
	Isolated:     true,
	Family: &ir.Family{
		IsManifest: isManifest,
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule},
	},
	Rules: &ir.Rules{
		Typing:      ir.StaticTyping,
		NameRules:   ir.NameRules{Separator: "::", Reexports: true},
		MemberRules: ir.MemberRules{MemberOrder: ir.ClassesFirst, SeparateMethodNames: true, MarkedOverrides: true, AliasedOwners: true},
		CallRules:   ir.CallRules{RequiredFields: true, Ownership: true, ScopedContracts: true},
		Builtins: ir.Builtins{
			Implicit: "main",
			String:   "str", Integer: "integer", Boolean: "bool", Top: "any", Sequence: sliceType, IndexMember: "index",
			IterateMember: "into_iter", NextMember: "next", DerefMember: "Target",
			TextKeepers: []string{"String", "from", "into", "to_string", "to_owned", "as_str", "as_ref", "clone"},
			Collectors:  []string{"push", "push_back", "push_front", "insert"},
			Primitives: map[string][]string{
				"integer": {"i32", "usize", "u64", "u32", "i64", "u8", "u16", "isize", "i16", "i8", "u128", "i128"},
			},
		},
	},
}

//go:embed prelude.txtar
var prelude string

// Types of the prelude that source cannot name.
const (
	sliceType     = "slice"     // arrays too
	referenceType = "reference" // only as the owner of an impl for every `&T`
	futureType    = "future"    // what an async function or block gives
	panicType     = "panic"     // what a panic raises
)

var parser = syntax.Upstream(grammar.Language, syntax.Joining(syntax.IsSlashComment))

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	path       string
	modules    []module    // the file, then the inline modules that are open
	typeParams []ir.DeclID // those in scope, outermost first
	std        ir.ExprID   // the standard library, once imported
	pointee    ir.ExprID   // in an impl for a pointer, the type of `*self`
	pinned     bool        // in a method whose receiver is a Pin of Self
	hole       ir.ExprID   // what `_` stands for in the type being lowered
	captures   []capture   // of the patterns being lowered
	lastImport string
	// offset is where in the file the tree being walked starts: the arguments of a
	// macro have a tree of their own.
	offset uint32
	// ownSyntax lowers the parameters that are written in a macro's own syntax, by where they start.
	ownSyntax map[uint32]func()
	budget    int // how many more bytes of macro arguments may be parsed
}

func lowerFile(file string, src []byte) *ir.File {
	l := &lowerer{
		File: lower.Start(parser.Parse(src)), path: file,
		modules: []module{{}}, ownSyntax: map[uint32]func(){}, budget: reparseFactor * len(src),
	}
	l.Forms, l.Host, l.Test = forms, l, isTestFile(file)
	l.Statements(l.Tree.Root())
	return l.Done()
}

func (l *lowerer) span(n syntax.Node) ir.Span { return l.between(n, n) }

// between returns the span from the start of first to the end of last. Text that was
// appended to a macro's arguments may lie beyond the end of the file.
func (l *lowerer) between(first, last syntax.Node) ir.Span {
	if !first.Exists() {
		first = last
	}
	size := l.Tree.Root().End()
	start, end := l.offset+first.Start(), l.offset+max(first.End(), last.End())
	return ir.Span(l.Tree.SpanOf(min(start, size), min(end, size)))
}

func isTestFile(file string) bool {
	file = "/" + file
	return strings.Contains(file, "/tests/") || strings.Contains(file, "/benches/") ||
		strings.HasSuffix(file, "/tests.rs") || strings.HasSuffix(file, "_tests.rs") || strings.HasSuffix(file, "_test.rs")
}
