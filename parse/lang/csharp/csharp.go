// Package csharp describes C# source to the linker.
//
// A unit is a namespace, whatever projects its files lie in. Every branch of an #if
// is read where the branches can stand side by side, and otherwise the first. A
// property is a field unless it has code or can be overridden; a delegate is an alias
// of a function type.
//
// It does not see reflection, dependency injection, source generators,
// user-defined conversions and operators at their uses, the calls that the compiler
// inserts (GetEnumerator, Dispose, the methods behind a query), or the result types of
// libraries beyond its prelude.
package csharp

import (
	_ "embed"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Language is the C# front end.
var Language = &ir.Language{
	Key:          "c_sharp",
	Extensions:   []string{".cs"},
	Interpreters: []string{"dotnet", "dotnet-script"},
	Lower:        lowerFile,
	Lexicon:      lexicon,
	Expanding:    expanding,
	Isolated:     true,
	Family:       family,
	Rules:        rules,
}

// The whole prelude is global: projects import most of it unasked, and a repository
// may add to a library's namespace without hiding it.
var family = &ir.Family{
	IsManifest: isManifest,
	Layout:     newLayout,
	Prelude:    prelude,
	AllGlobal:  true,
}

//go:embed prelude.txtar
var prelude string

// arrayType is the prelude's class for every array.
const arrayType = "array"

var rules = &ir.Rules{
	Typing: ir.StaticTyping,
	NameRules: ir.NameRules{
		Separator: ".", GenericArity: true, ImplicitSelf: true, UnitsSpanPrograms: true, UnknownIsExternal: true,
		CapitalisedMembers: true,
	},
	MemberRules: ir.MemberRules{MemberOrder: ir.ClassesFirst, Subclassing: true, StaticsHide: true, ExtensionFunctions: true, Properties: true},
	CallRules:   ir.CallRules{Overloading: true, TypeArgumentsFromArguments: true, MarkedReferences: true},
	Builtins: ir.Builtins{
		Implicit: ".Main .ToString .Equals .GetHashCode .Dispose .DisposeAsync .GetEnumerator .GetAsyncEnumerator .GetAwaiter .Deconstruct " +
			".PrintMembers .operator* .this*",
		String: "String", Integer: "int", Boolean: "bool", Null: "null", Top: "Object", Sequence: arrayType,
		Promise:    "Task",
		Promoted:   []string{"sbyte", "byte", "short", "ushort", "char"},
		CallMember: "Invoke", IndexMember: indexer, IterateMember: "GetEnumerator",
		Formatters: map[string]ir.FormatStyle{"Format": ir.Braces},
		Primitives: map[string][]string{
			"bool":    {"Object"},
			"sbyte":   {"short", "int", "long", "float", "double", "decimal", "Object"},
			"byte":    {"short", "ushort", "int", "uint", "long", "ulong", "float", "double", "decimal", "Object"},
			"short":   {"int", "long", "float", "double", "decimal", "Object"},
			"ushort":  {"int", "uint", "long", "ulong", "float", "double", "decimal", "Object"},
			"char":    {"ushort", "int", "uint", "long", "ulong", "float", "double", "decimal", "Object"},
			"int":     {"long", "float", "double", "decimal", "Object"},
			"uint":    {"long", "ulong", "float", "double", "decimal", "Object"},
			"long":    {"float", "double", "decimal", "Object"},
			"ulong":   {"float", "double", "decimal", "Object"},
			"float":   {"double", "Object"},
			"double":  {"Object"},
			"decimal": {"Object"},
		},
	},
}

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	macros    ir.Macros
	variables map[string]bool // the names given to variables so far
	several   bool            // the file has several namespaces
	namespace string          // the one being lowered
	extended  syntax.Node     // the extension block being lowered
	inParams  bool            // a parameter's type is being lowered
	jumps     bool            // the file may have a `goto`
	misread   misreading
	runOn     runOn // that of the last `is`
}

var lowerFile = expanding(ir.Macros{})

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	return func(file string, src []byte) *ir.File { return lowerWith(macros, file, src) }
}

func lowerWith(macros ir.Macros, file string, src []byte) *ir.File {
	l := &lowerer{File: lower.Start(parse(src)), macros: macros, variables: map[string]bool{}}
	root := l.Tree.Root()
	l.Forms, l.Host = forms, l
	l.Test, l.jumps = isTestFile(file), strings.Contains(root.Text(), "goto")
	l.Generated = l.Generated || isGenerated(file, root.Text())
	spaces := map[string]bool{}
	namespacesOf(root, "", spaces)
	l.several = len(spaces) > 1
	l.Statements(root)
	l.topLevelStatements(root)
	for _, space := range sortedKeys(spaces) {
		if l.Hint(ir.DeclaresNamespace, space, ""); !l.several {
			l.Package = l.Str(space)
		}
	}
	return l.Done()
}

// topLevelStatements lowers the body of a program that has no Main. Its variables are its own.
func (l *lowerer) topLevelStatements(root syntax.Node) {
	l.Block()
	if first := root.Find("global_statement"); first.Exists() && !root.Has(syntax.ErrorKind) {
		l.Mark(ir.ProgramStart, 0, lower.Span(first))
	}
	for n := range root.Children() {
		if n.Kind() == "global_statement" {
			l.Statements(n)
		}
	}
	l.Leave()
}

// isTestFile goes by the folders of test projects, then by the names of test classes.
func isTestFile(file string) bool {
	dir, name := path.Split(file)
	for segment := range strings.SplitSeq(dir, "/") {
		if strings.EqualFold(segment, "test") || strings.EqualFold(segment, "tests") {
			return true
		}
		for part := range strings.SplitSeq(segment, ".") {
			if strings.HasSuffix(part, "Tests") || part != segment && (part == "Test" || part == "Specs") {
				return true
			}
		}
	}
	return strings.HasSuffix(name, "Tests.cs")
}

func isGenerated(file, src string) bool {
	file = strings.ToLower(file)
	return strings.HasSuffix(file, ".g.cs") || strings.HasSuffix(file, ".designer.cs") ||
		strings.Contains(src[:min(len(src), 1024)], "<auto-generated")
}
