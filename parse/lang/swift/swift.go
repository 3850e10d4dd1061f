// Package swift describes Swift source to the linker.
//
// A unit is a target of a Package.swift; the files outside every target are one unit.
// An optional is the type that it wraps. A computed property is a function that reading
// or assigning refers to. Every branch of an #if is kept.
//
// It does not see operators as calls, what macros, property wrappers and result builders
// add, dynamic member look-up, Objective-C, or the targets of an Xcode project.
package swift

import (
	"bytes"
	_ "embed"
	"path"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/swift"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Language is the Swift front end.
var Language = &ir.Language{
	Key:          "swift",
	Extensions:   []string{".swift"},
	Interpreters: []string{"swift", "swift-sh"},
	Lower:        lowerFile,
	Lexicon:      lexicon,
	Isolated:     true,
	Family: &ir.Family{
		IsManifest: isManifest,
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule, "Foundation"},
	},
	Rules: &ir.Rules{
		Typing:    ir.StaticTyping,
		NameRules: ir.NameRules{Separator: ".", ImplicitSelf: true, Reexports: true, UnitsSpanPrograms: true, UnknownIsExternal: true},
		MemberRules: ir.MemberRules{
			Subclassing: true, StaticsHide: true, InheritedConstructors: true, SeparateMethodNames: true,
			AliasedOwners: true, Properties: true,
		},
		CallRules: ir.CallRules{Overloading: true, OpenOverloads: true, AsyncOverloads: true, Labels: true},
		Builtins: ir.Builtins{
			Implicit: ".deinit .subscript .callAsFunction .description .debugDescription .hash .encode .CodingKeys .wrappedValue .projectedValue " +
				".buildBlock .buildExpression .buildOptional .buildEither .buildArray .main",
			String: "String", Integer: "Int", Boolean: "Bool", Null: "nil", Top: "Any", Sequence: "Array",
			CallMember: "callAsFunction", IndexMember: "subscript", IterateMember: "makeIterator", NextMember: "next",
			Collectors: []string{"append"},
			// What a literal of the type may also be.
			Primitives: map[string][]string{
				"Int":    {"Double", "Float", "CGFloat", "UInt", "Int64", "UInt64", "Int32", "UInt32", "UInt16", "UInt8"},
				"Double": {"Float", "CGFloat"},
				"String": {"Substring", "Character", "StaticString"},
			},
		},
	},
}

//go:embed prelude.txtar
var prelude string

var parser = syntax.Bundled(grammar.GetLanguage, syntax.Joining(syntax.IsSlashComment), syntax.PlainScanner)

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	src     []byte          // as written; the tree may be of a repaired copy
	terms   []term          // of the operations being lowered
	texts   map[string]bool // the names of the variables that start as strings
	implied ir.ExprID       // a value of the type that the `.member` being lowered leaves out
}

func lowerFile(file string, src []byte) *ir.File {
	if !bytes.HasSuffix(src, []byte("\n")) { // without one, the grammar can loop on an unfinished file
		src = append(slices.Clip(src), '\n')
	}
	tree := parse(src)
	l := &lowerer{File: lower.Start(tree), src: src, texts: map[string]bool{}}
	l.Forms, l.Host, l.Test = forms, l, isTestFile(file)
	l.statements(tree.Root())
	return l.Done()
}

// identifier returns a name without its backquotes.
func identifier(n syntax.Node) string { return strings.Trim(n.Text(), "`") }

func isTestFile(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if strings.HasSuffix(folder, "Tests") {
			return true
		}
	}
	return strings.HasSuffix(file, "Tests.swift")
}
