// Package python is the front end for Python source and stubs.
//
// It keeps annotations, assignments, arguments and returns, so that the linker can
// type receivers in annotated and unannotated code alike. The forms of the typing
// module are recognised by the import that names them.
//
// It does not see attributes and imports whose names are computed, changes to
// sys.path, metaclasses, descriptors other than properties, or type comments. A
// decorated function keeps its name, whatever the decorator returns. Operators,
// iteration and `with` give types but no calls.
package python

import (
	_ "embed"
	"path"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

//go:embed prelude.txtar
var prelude string

// Language describes Python.
var Language = &ir.Language{
	Key:          "python",
	Extensions:   []string{".py", ".pyi"},
	Interpreters: []string{"python", "pythonw", "pypy", "jython", "ipython", "micropython", "graalpy", "platform-python", "vpython", "uv run", "pipx run", "hatch run", "pdm run", "pip-run"},
	Lower:        expanding(ir.Macros{}),
	Expanding:    expanding,
	Lexicon:      lexicon,
	Isolated:     true,
	Family: &ir.Family{
		IsManifest: isManifest,
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule},
	},
	Rules: &ir.Rules{
		NameRules: ir.NameRules{
			Separator: ".", TypesAreValues: true, BoundWhenRun: true, ClassBodyScope: true, ImplicitTypeParams: true,
			Reexports: true, ModuleFile: "__init__", HiddenPrefix: "_",
		},
		MemberRules: ir.MemberRules{MemberOrder: ir.Linearized, Subclassing: true, InheritedConstructors: true},
		CallRules:   ir.CallRules{RequiredFields: true},
		ValueRules:  ir.ValueRules{NarrowOnAssign: true, OperandsAsResults: true},
		Builtins: ir.Builtins{
			Implicit: "__*__ .__*__ ._*_",
			Counter:  "auto",
			String:   "str", Integer: "int", Boolean: "bool", Null: noneType, Top: "object", Sequence: "tuple",
			Mapping: "dict", Promise: coroutineType, Generator: generatorType,
			Primitives: map[string][]string{"bool": {"int", "float"}, "int": {"float"}},
			CallMember: "__call__", IndexMember: "__getitem__", IterateMember: "__iter__", NextMember: "__next__",
			DescriptorMember: "__get__",
			Collectors:       []string{"append", "appendleft", "add", "insert", "setdefault", "put", "put_nowait"},
			Formatters:       map[string]ir.FormatStyle{"format": ir.Braces},
			RestSign:         "*",
			OperatorMembers: map[ir.Op]string{
				ir.Add: "__add__", ir.Subtract: "__sub__", ir.Multiply: "__mul__", ir.Divide: "__truediv__", ir.Remainder: "__mod__",
				ir.Power: "__pow__", ir.OtherOp: "__matmul__", ir.BitAnd: "__and__", ir.BitOr: "__or__", ir.BitXor: "__xor__",
				ir.ShiftLeft: "__lshift__", ir.ShiftRight: "__rshift__",
			},
		},
	},
}

// Types of the prelude that Python has no builtin name for.
const (
	noneType      = "NoneType"
	coroutineType = "coroutine"
	generatorType = "generator"
)

var parser = syntax.Upstream(grammar.Language)

// lowerer makes the facts of one file.
type lowerer struct {
	lower.File
	frame
	path    string
	macros  ir.Macros
	givens  givens                    // by the decorators of what is being declared, and of its classes
	origins map[string]string         // the qualified name behind each imported name
	caught  map[syntax.Node]ir.ExprID // by `except` clause, what a bare `raise` raises
	offered []ir.ExprID               // the names in __all__
	hinted  map[ir.Hint]bool

	offersUnknown bool // __all__ has a part that is not spelled out
	allOfTyping   bool // the file has `from typing import *`
	decorating    bool // the decorators of a definition are being lowered
	asyncWith     bool // the items of an `async with` are being lowered
}

// frame is what holds within one module, class or function body.
type frame struct {
	body      bodyKind
	className string   // of the innermost class
	receiver  string   // the name that means Self, if any
	outer     []string // names declared global or nonlocal
	supplied  []string // the parameters that a test runner fills
	public    bool     // public names declared here can be used by other modules
	yields    bool
}

type bodyKind uint8

const (
	moduleBody bodyKind = iota
	functionBody
	classBody
	protocolBody
	enumBody
)

func (f *frame) inClass() bool { return f.body >= classBody }

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	return func(path string, src []byte) *ir.File { return lowerFile(path, src, macros) }
}

func lowerFile(path string, src []byte, macros ir.Macros) *ir.File {
	tree := parser.Parse(src)
	l := &lowerer{File: lower.Start(tree), path: path, macros: macros, frame: frame{public: true}}
	l.origins, l.caught, l.hinted = map[string]string{}, map[syntax.Node]ir.ExprID{}, map[ir.Hint]bool{}
	l.Forms, l.Host, l.FunctionScoped = forms, l, true
	l.Test = isTest(path)
	l.markSharing()
	l.Decl(0).Doc = l.docstring(tree.Root())
	l.Statements(tree.Root())
	l.hintSearchPath(tree.Root())
	if !l.offersUnknown {
		l.Offered = l.List(l.offered...)
	}
	return l.Done()
}

func isTest(file string) bool {
	dir, name := path.Split(file)
	dir = "/" + dir
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py") ||
		name == "conftest.py" || name == "tests.py" ||
		strings.Contains(dir, "/tests/") || strings.HasPrefix(dir, "/test/") ||
		strings.Contains(dir, "/tests_") || strings.Contains(dir, "_tests/")
}

// list returns the items of a list made earlier.
func (l *lowerer) list(list ir.List) []ir.ExprID { return l.Builder.File.List(list) }
