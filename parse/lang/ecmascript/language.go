// Package ecmascript is the front end for JavaScript and TypeScript, with JSX,
// ES modules and CommonJS. Both languages share one lowering and one family.
//
// A function or class that is bound to a name becomes a declaration of that name,
// also through a wrapper such as memo(…). JSX elements with a component's tag,
// tagged templates and decorators are calls.
//
// Types are approximated: a conditional type is both of its branches, an
// intersection is a union, and `infer` and `keyof` are not computed. Not seen at all: module
// augmentation, imports of computed paths, and the members that a Proxy or Object.defineProperty makes.
package ecmascript

import (
	_ "embed"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// JavaScript is the language of .js files, typed by flow and by JSDoc.
var JavaScript = &ir.Language{
	Key:          "javascript",
	Extensions:   []string{".js", ".jsx", ".mjs", ".cjs"},
	Interpreters: []string{"node", "nodejs", "babel-node", "zx", "qjs", "gjs"},
	Lower:        expanding(ir.Macros{}),
	Expanding:    expanding,
	Lexicon:      lexicon,
	Isolated:     true,
	Family:       family,
	Rules:        rules,
}

// TypeScript is the language of .ts files, declaration files included.
var TypeScript = &ir.Language{
	Key:          "typescript",
	Extensions:   []string{".ts", ".tsx", ".mts", ".cts"},
	Interpreters: []string{"deno", "bun", "tsx", "ts-node", "ts-node-esm", "ts-node-script", "ts-node-transpile-only", "vite-node", "esno", "jiti", "node tsx", "node ts-node", "node --experimental-strip-types", "node --experimental-transform-types"},
	Lower:        expanding(ir.Macros{}),
	Expanding:    expanding,
	Lexicon:      lexicon,
	Isolated:     true,
	Family:       family,
	Rules:        rules,
}

//go:embed prelude.txtar
var prelude string

var family = &ir.Family{
	IsManifest:    isManifest,
	MayBeIncluded: mayBeExtended,
	Includes:      extendedFiles,
	Layout:        newLayout,
	Prelude:       prelude,
	Globals:       []string{ir.GlobalModule},
}

// Names that the lowering and the prelude agree on.
const (
	arrayType   = "Array"
	booleanType = "Boolean"
	nullType    = "Null"
	numberType  = "Number"
	objectType  = "Object"
	promiseType = "Promise"
	stringType  = "String"

	callMember    = "__call__"
	defaultExport = "default"
	// symbolPrefix spells a member keyed by a well-known symbol, as the standard does.
	symbolPrefix = "@@"
)

var rules = &ir.Rules{
	NameRules:   ir.NameRules{Separator: ".", Reexports: true, DefaultExport: defaultExport},
	MemberRules: ir.MemberRules{MemberOrder: ir.ClassesFirst, Subclassing: true, InheritedConstructors: true, IndexedMembers: true},
	CallRules:   ir.CallRules{LooseArity: true},
	ValueRules:  ir.ValueRules{OperandsAsResults: true},
	Builtins: ir.Builtins{
		Implicit: ".toString .toLocaleString .toJSON .valueOf .then .next .return .throw",
		String:   stringType, Integer: numberType, Boolean: booleanType, Null: nullType, Top: objectType,
		Sequence: arrayType, Promise: promiseType, Generator: "Generator", CallMember: callMember,
		IterateMember: symbolPrefix + "iterator", NextMember: "next",
		Collectors:  []string{"push", "unshift", "add", "set"},
		TextKeepers: []string{"URL"},
	},
}

// lowerer walks one tree, in evaluation order.
type lowerer struct {
	lower.File
	untyped bool // JavaScript, whose types are in JSDoc
	ambient bool // in a declaration file or a `declare`, where nothing has a body
	depth   int

	naming   naming       // the literal that is about to get a name
	detached detachedCall // see rejoin
	this     ir.ExprID    // what `this` is, where it is not the receiver

	placeholders   []placeholder        // type names that no declaration binds
	symbolKeys     map[string]bool      // each k of `const k = Symbol()` or a class's `[k]() {}`
	exported       map[string]bool      // top-level names that are exported
	shadowsExports bool                 // `exports` is an ordinary variable
	usage          map[string]nameUsage // see usageOf
	salvaged       map[syntax.Node]bool // the ERROR nodes that have been read

	macros      ir.Macros
	path        string
	imported    map[string]bool // see imports
	importsSeen int
	namespaced  *bool // see isNamespaced
	hasOptions  bool
	component   *component // nil unless the file is a template
	lender      ir.DeclID  // the object of options that the next function has as `this`
	openOptions int
	lastOptions ir.DeclID          // the latest object of options at the top of a component
	registered  map[string]listing // by the names of tags
	shared      []sharing
	constants   map[string]syntax.Node // see constant
}

func expanding(macros ir.Macros) func(file string, src []byte) *ir.File {
	return func(file string, src []byte) *ir.File { return lowerWith(file, src, macros, nil) }
}

// lowerWith lowers a file, which is the program of a component unless that is nil.
func lowerWith(file string, src []byte, macros ir.Macros, c *component) *ir.File {
	tree := parse(file, src)
	l := &lowerer{File: lower.Start(tree), untyped: !isTypeScript(file), ambient: isDeclarationFile(file), macros: macros, path: file, component: c}
	l.Test, l.Forms, l.Host = isTest(file), forms, l
	if l.untyped {
		l.importedTypedefs(tree.Root())
	}
	if c != nil {
		l.componentStatements(tree.Root())
	} else {
		l.Statements(tree.Root())
	}
	l.readSettings(file)
	l.shareScript(file)
	l.shareKeyed()
	l.exportShared()
	if l.markExported(); l.ambient && l.Exports == 0 {
		l.shareNames(l.Binds, 0)
	}
	if runsOnServer(tree.Root()) {
		l.markServerFunctions()
	}
	return l.Done()
}

// maxDepth bounds the recursion; only generated code nests deeper.
const maxDepth = 4000

// descend reports whether n may be lowered. If so, the caller must decrement depth.
func (l *lowerer) descend(n syntax.Node) bool {
	if !n.Exists() {
		return false
	}
	if l.depth == maxDepth {
		if len(l.Diagnostics) == 0 {
			l.Diagnose(n.Span().Line, "nested too deeply")
		}
		return false
	}
	l.depth++
	return true
}

func isTypeScript(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".ts", ".tsx", ".mts", ".cts":
		return true
	}
	return false
}

func isDeclarationFile(file string) bool {
	return isTypeScript(file) && path.Ext(strings.TrimSuffix(file, path.Ext(file))) == ".d"
}

func isTest(file string) bool {
	dir, name := path.Split(file)
	for segment := range strings.SplitSeq(dir, "/") {
		switch segment {
		case "test", "tests", "__tests__", "__mocks__", "__fixtures__", "e2e", "cypress":
			return true
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch path.Ext(stem) {
	case ".test", ".spec", ".test-d", ".e2e", ".e2e-spec", ".cy":
		return true
	}
	return stem == "test" || strings.HasSuffix(stem, "_test")
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
