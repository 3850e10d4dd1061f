// Package php describes PHP source to the linker.
//
// A unit is a namespace, so no autoloader needs reading. Types come from declarations
// and from docblocks, generics and array shapes included. Variables and properties
// keep their `$`, which sets them apart from functions and methods. Callables written
// as `[$object, 'method']` are followed, and so are strings where a builtin takes one.
//
// It does not see names that are computed, `__call` and `__get`, class_alias, facades,
// or what a container gives for anything but a class name.
package php

import (
	"bytes"
	_ "embed"
	"path"
	"slices"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

//go:embed prelude.txtar
var prelude string

// coreClasses starts the prelude's one file, which frameworks continue.
var _, coreClasses, _ = strings.Cut(prelude, "-- "+ir.GlobalModule+".php --\n")

// Language is the PHP front end.
var Language = &ir.Language{
	Key:          "php",
	Extensions:   []string{".php", ".phtml"},
	Interpreters: []string{"php", "php-cgi", "php-cli"},
	Lower:        expanding(ir.Macros{}),
	Lexicon:      lexicon,
	Expanding:    expanding,
	Isolated:     true,
	Family: &ir.Family{
		IsManifest: isManifest,
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule},
	},
	Rules: &ir.Rules{
		NameRules:   ir.NameRules{Separator: "::", FoldCase: true, UnitsSpanPrograms: true, UnknownIsExternal: true},
		MemberRules: ir.MemberRules{MemberOrder: ir.Linearized, Subclassing: true, InheritedConstructors: true, SeparateMethodNames: true},
		CallRules:   ir.CallRules{LooseArity: true},
		ValueRules:  ir.ValueRules{NarrowOnAssign: true},
		Builtins: ir.Builtins{
			Implicit: ".__*",
			String:   stringType, Integer: numberType, Boolean: numberType, Null: nullType, Sequence: arrayType,
			Generator: "yielded", CallMember: "__invoke", IndexMember: "offsetGet", IterateMember: "getIterator",
			NextMember: "current", DerefMember: derefMember,
			Collectors: []string{"push", "enqueue", "attach", "append"},
			Formatters: map[string]ir.FormatStyle{"sprintf": ir.Percents},
		},
	},
}

// The prelude's builtin types. One stands for all numbers and truth values.
const (
	arrayType  = "array"
	stringType = "string"
	numberType = "int"
	nullType   = "null"
)

// derefMember is, in a class of the prelude, the type in which missing members are sought.
const derefMember = "__deref__"

var parser = syntax.Upstream(grammar.LanguagePHP)

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	frame
	space
	class     class
	classes   classTable
	src       []byte // before repairs
	macros    ir.Macros
	imported  map[string]ir.ExprID // by path
	isPrelude bool
	readers   map[ir.DeclID]bool // those that are marked as reading the request
}

// frame is what holds within one function, or in top-level code.
type frame struct {
	variables map[string]ir.BindKind // those met so far, and how each is assigned
	inside    bool                   // of a named function
	captures  bool                   // it sees the variables around it
	hooked    string                 // the property whose hook this is
}

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	return func(file string, src []byte) *ir.File { return lowerFile(file, src, macros) }
}

func lowerFile(file string, src []byte, macros ir.Macros) *ir.File {
	tree := parser.Parse(src)
	if tree.Root().HasError() {
		if repaired := repair(tree, src); repaired != nil {
			tree = parser.Parse(repaired)
		}
	}
	l := &lowerer{
		File: lower.Start(tree), src: src, macros: macros, imported: map[string]ir.ExprID{},
		frame:     frame{variables: map[string]ir.BindKind{}},
		isPrelude: file == ir.GlobalModule+".php" && bytes.HasPrefix(src, []byte(coreClasses)),
	}
	l.Forms, l.Host, l.FunctionScoped, l.Test = forms, l, true, isTestFile(file)
	l.program(tree.Root())
	l.GiveContextsBy(macros, file)
	l.linkClasses()
	l.ReferToClosures()
	return l.Done()
}

func isTestFile(file string) bool {
	dir, name := path.Split(file)
	segments := strings.Split(dir, "/")
	return slices.ContainsFunc(segments, func(s string) bool { return strings.EqualFold(s, "tests") }) ||
		segments[0] == "test" || segments[0] == "spec" || strings.Contains(dir, "Test/Unit/") ||
		strings.HasSuffix(name, "Test.php") && name != "Test.php" || strings.HasSuffix(name, "Cest.php")
}
