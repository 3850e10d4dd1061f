// Package rust describes Rust source to the linker.
//
// A unit is a file. References, `dyn` and `impl Trait` are erased to the type or the
// bounds behind them. The arguments of a macro are read as the expressions or items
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
	Isolated:     true,
	Family: &ir.Family{
		IsManifest: isManifest,
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule},
	},
	Rules: &ir.Rules{
		Separator:           "::",
		DeclareBeforeUse:    true,
		StaticTypes:         true,
		SeparateMethodNames: true,
		MemberOrder:         ir.ClassesFirst,
		String:              "str",
		Integer:             "integer",
		Top:                 "any",
		Sequence:            sliceType,
		IndexMember:         "index",
		IterateMember:       "into_iter",
		NextMember:          "next",
		Reexports:           true,
		Collectors:          []string{"push", "push_back", "push_front", "insert"},
		Formatters:          []string{"format"},
		DerefMember:         "Target",
		Primitives: map[string][]string{
			"integer": {"i32", "usize", "u64", "u32", "i64", "u8", "u16", "isize", "i16", "i8", "u128", "i128"},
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

var parser = syntax.Upstream(grammar.Language)

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	path       string
	stack      []ir.ExprID // the items of the lists being built
	modules    []module    // the file, then the inline modules that are open
	children   []string    // the file's `mod x;` items, as childModule spells them
	typeParams []ir.DeclID // those in scope, outermost first
	loops      []loop      // those that are open, outermost first
	std        ir.ExprID   // the standard library, once imported
	pointee    ir.ExprID   // in an impl for a pointer, the type of `*self`
	hole       ir.ExprID   // what `_` stands for in the type being lowered
	lastImport string
	// offset is where in the file the tree being walked starts: the arguments of a
	// macro have a tree of their own.
	offset uint32
	budget int // how many more bytes of macro arguments may be parsed
}

func lowerFile(file string, src []byte) *ir.File {
	l := &lowerer{
		File: lower.Start(parser.Parse(src)), path: file,
		modules: []module{{}}, budget: reparseFactor * len(src),
	}
	l.Test = isTestFile(file)
	l.statements(l.Tree.Root())
	l.Package = l.Str(strings.Join(l.children, "\n"))
	return l.Done()
}

func (l *lowerer) push(x ir.ExprID) { l.stack = append(l.stack, x) }

// pushKnown leaves out an unknown x, such as the value of a branch that returns early.
func (l *lowerer) pushKnown(x ir.ExprID) {
	if x != 0 {
		l.push(x)
	}
}

// pop removes what was pushed since the stack had the length mark. The result is
// valid until the next push.
func (l *lowerer) pop(mark int) []ir.ExprID {
	items := l.stack[mark:]
	l.stack = l.stack[:mark]
	return items
}

// popUnion pops alternatives.
func (l *lowerer) popUnion(mark int) ir.ExprID {
	if len(l.stack) == mark {
		return 0
	}
	return l.Union(l.pop(mark)...)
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

// isCapitalised tells types, variants and constants from variables, functions and modules.
func isCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }
