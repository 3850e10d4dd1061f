// Package java describes Java source to the linker.
//
// A unit is a package, whatever source roots its files lie in. Every expression is
// given its static type where syntax settles it, because overloads are chosen by
// the types of their arguments. Members that the compiler or a known macro would write
// (record accessors, an enum's values, getters, builders) have types but no nodes.
//
// It does not see reflection, dependency injection, other annotation processors,
// the calls that the compiler inserts (iterator, close, toString in concatenation),
// or the result types of libraries beyond its prelude.
package java

import (
	_ "embed"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
)

// Language is the Java front end.
var Language = &ir.Language{
	Key:          "java",
	Extensions:   []string{".java"},
	Interpreters: []string{"java --source", "jbang"},
	Lower:        lowerFile,
	Lexicon:      lexicon,
	Expanding:    expanding,
	Isolated:     true,
	Family:       Family,
	Rules:        rules,
}

// Family holds the languages that share Java's packages and class library.
var Family = &ir.Family{
	IsManifest: isManifest,
	Layout:     newLayout,
	Prelude:    prelude + kotlinPrelude,
	Globals:    []string{ir.GlobalModule, "java.lang"},
}

//go:embed prelude.txtar
var prelude string

// kotlinPrelude is Kotlin's standard library, whose basic types are aliases of Java's.
//
//go:embed kotlin.txtar
var kotlinPrelude string

// arrayType is the prelude's class for every array.
const arrayType = "array"

var rules = &ir.Rules{
	Typing: ir.StaticTyping,
	NameRules: ir.NameRules{
		Separator: ".", ImplicitSelf: true, UnitsSpanPrograms: true, UnknownIsExternal: true, CasedWildcards: true,
	},
	MemberRules: ir.MemberRules{MemberOrder: ir.ClassesFirst, Subclassing: true, StaticsHide: true, SeparateMethodNames: true, MarkedOverrides: true},
	CallRules:   ir.CallRules{Overloading: true, UncallableVariables: true, MethodReferences: true, FunctionalInterfaces: true},
	Builtins: ir.Builtins{
		Implicit: "main .main .premain .agentmain .toString .equals .hashCode .clone .finalize .readObject .readObjectNoData .writeObject " +
			".readResolve .writeReplace .serialVersionUID .serialPersistentFields",
		String: "String", Integer: "int", Boolean: "boolean", Null: "null", Top: "Object", Sequence: arrayType,
		Promoted:      []string{"byte", "short", "char", "Byte", "Short", "Character", "Integer"},
		IterateMember: "iterator", NextMember: "next",
		Formatters: map[string]ir.FormatStyle{"format": ir.Percents, "formatted": ir.Percents},
		// Widening comes before boxing, and a box's supertypes before unboxing.
		Primitives: map[string][]string{
			"boolean":   {"Boolean", "Comparable", "Object"},
			"byte":      {"short", "int", "long", "float", "double", "Byte", "Number", "Comparable", "Object"},
			"short":     {"int", "long", "float", "double", "Short", "Number", "Comparable", "Object"},
			"char":      {"int", "long", "float", "double", "Character", "Comparable", "Object"},
			"int":       {"long", "float", "double", "Integer", "Number", "Comparable", "Object"},
			"long":      {"float", "double", "Long", "Number", "Comparable", "Object"},
			"float":     {"double", "Float", "Number", "Comparable", "Object"},
			"double":    {"Double", "Number", "Comparable", "Object"},
			"Boolean":   {"Comparable", "Object", "boolean"},
			"Byte":      {"Number", "Comparable", "Object", "byte", "short", "int", "long", "float", "double"},
			"Short":     {"Number", "Comparable", "Object", "short", "int", "long", "float", "double"},
			"Character": {"Comparable", "Object", "char", "int", "long", "float", "double"},
			"Integer":   {"Number", "Comparable", "Object", "int", "long", "float", "double"},
			"Long":      {"Number", "Comparable", "Object", "long", "float", "double"},
			"Float":     {"Number", "Comparable", "Object", "float", "double"},
			"Double":    {"Number", "Comparable", "Object", "double"},
		},
	},
}

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	macros ir.Macros
	roots  map[string]bool // the first names of what the file imports
}

var lowerFile = expanding(ir.Macros{})

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	return func(file string, src []byte) *ir.File { return lowerWith(macros, file, src) }
}

func lowerWith(macros ir.Macros, file string, src []byte) *ir.File {
	l := &lowerer{File: lower.Start(parse(src)), macros: macros, roots: map[string]bool{}}
	l.Test = IsTestFile(file)
	l.Forms, l.Host = forms, l
	l.Statements(l.Tree.Root())
	return l.Done()
}

// IsTestFile follows the source sets of Maven and Gradle, then the names that
// test runners look for.
func IsTestFile(file string) bool {
	dir, name := path.Split(file)
	parent := ""
	for segment := range strings.SplitSeq(dir, "/") {
		switch segment {
		case "main":
			return false
		case "test", "tests", "javatests", "testFixtures", "androidTest", "integrationTest":
			return true
		}
		if parent == "src" && strings.HasSuffix(segment, "Test") { // a source set of a platform, such as commonTest
			return true
		} else if parent == "src" && strings.HasSuffix(segment, "Main") {
			return false
		}
		parent = segment
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	return strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests")
}
