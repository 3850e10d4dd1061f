// Package kotlin describes Kotlin source to the linker, in one family with Java.
//
// A unit is a package. The members of a companion object are static members of its
// class. A primary constructor has no node: calling it calls the class, which also
// holds the calls of init blocks and property initialisers. A property is a field
// unless it is abstract or has an accessor. An expect declaration stands for its
// actual ones.
//
// It does not see reflection, compiler plug-ins, scripts, context parameters, the calls
// behind operators and delegated properties, forwarding by `by`, or the result types of
// libraries beyond the prelude.
package kotlin

import (
	"cmp"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/java"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Language is the Kotlin front end.
var Language = &ir.Language{
	Key:          "kotlin",
	Extensions:   []string{".kt"},
	Interpreters: []string{"kotlin", "kotlinc", "kscript"},
	Lower:        lowerFile,
	Lexicon:      lexicon,
	Expanding:    expanding,
	Isolated:     true,
	Family:       java.Family,
	Rules:        newRules(),
}

// operators are the functions that syntax stands for.
const operators = "invoke get set contains iterator next hasNext compareTo component* getValue setValue provideDelegate rangeTo rangeUntil " +
	"plus minus times div rem plusAssign minusAssign timesAssign divAssign remAssign unaryPlus unaryMinus not inc dec"

// newRules adds to Java's rules, whose builtin types Kotlin shares.
func newRules() *ir.Rules {
	r := *java.Language.Rules
	r.ImplicitReceivers, r.ExtensionFunctions, r.OpenOverloads, r.TrailingFunction, r.AccessorNames = true, true, true, true, true
	r.ImpliedParameter, r.Properties, r.UncallableVariables = true, true, false
	r.MarkedSpreads, r.MarkedNullables = true, true
	r.CallMember, r.IndexMember = "invoke", "get"
	r.Implicit += " " + operators + " ." + strings.ReplaceAll(operators, " ", " .")
	return &r
}

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	macros       ir.Macros
	detached     detached
	locals       map[string]bool // the names given to parameters and local variables of this member
	labels       []label         // what `this@name` and `return@name` can mean here
	inAnnotation bool
	ownError     bool         // the file declares a function that hides the standard `error`
	inherited    ir.DeclFlags // given to the members being lowered: Static in a companion, Stub in an expect class
}

// label is the name of a class, function or lambda, and the scope whose Self it stands for.
type label struct {
	name   string
	scope  ir.ScopeID
	lambda bool
}

var lowerFile = expanding(ir.Macros{})

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	return func(file string, src []byte) *ir.File { return lowerWith(macros, file, src) }
}

func lowerWith(macros ir.Macros, file string, src []byte) *ir.File {
	tree, annotations := parse(src)
	l := &lowerer{File: lower.Start(tree), macros: macros, detached: annotations, locals: map[string]bool{}}
	l.Test = java.IsTestFile(file)
	l.Forms, l.Host = forms, l
	l.ownError = strings.Contains(tree.Source(), "fun error(")
	l.Statements(l.Tree.Root())
	l.facade(file)
	l.ReferToClosures("invoke")
	return l.Done()
}

// facade declares the class through which Java sees the file's top-level functions.
func (l *lowerer) facade(file string) {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	needed := false
	for _, b := range l.Binds {
		needed = needed || b.Scope == 0 && (b.Kind == ir.Declare || b.Kind == ir.Define && l.Decl(ir.DeclID(l.Exprs[b.Value].A)).Kind == ir.Function)
	}
	if !needed || stem == "" {
		return
	}
	class := strings.ToUpper(stem[:1]) + strings.NewReplacer(".", "_", "-", "_").Replace(stem[1:]) + "Kt"
	for n := range l.Tree.Root().Children() {
		if call := n.Find("constructor_invocation"); n.Kind() == "file_annotation" && call.Child(0).Last().Text() == "JvmName" {
			class = strings.Trim(call.Last().Child(0).Text(), `"`)
		}
	}
	l.Open(ir.Decl{Kind: ir.Namespace, Name: l.Str(class), Flags: ir.Anonymous})
	l.Wildcard(l.Declared(0))
	l.Leave()
}

// name returns an identifier without its backquotes.
func name(n syntax.Node) string { return strings.Trim(n.Text(), "`") }

// segments returns the parts of the dotted name in a package or import header.
func segments(header syntax.Node) []string {
	var names []string
	for part := range header.Find("identifier").Children() {
		if text := name(part); text != "Companion" {
			names = append(names, text)
		}
	}
	return names
}

// importHeader splits a name into a package and the members below it.
func (l *lowerer) importHeader(n syntax.Node) {
	names, alias := segments(n), ""
	split := len(names)
	if split > 0 && !n.Has("wildcard_import") {
		split--
		alias = cmp.Or(name(n.Find("import_alias").Last()), names[split])
	}
	for i := split - 1; i > 0; i-- {
		if lower.IsCapitalised(names[i]) {
			split = i
		}
	}
	l.ImportDotted(names, split, alias, l.Between(n.Find("import"), n.Last()))
}

// after returns the node that follows a token of n, which may itself be a token, as `null` is.
func after(n syntax.Node, token string) syntax.Node { return lower.Next(n.Find(token)) }

// isOperand reports whether n is more than a token. The grammar takes `null` for a keyword.
func isOperand(n syntax.Node) bool { return n.IsNamed() && !isComment(n) || n.Kind() == "null" }

func isComment(n syntax.Node) bool { return strings.HasSuffix(n.Kind(), "_comment") }

// code picks the children, tokens or not, that are no comments.
var code = lower.Among(func(n syntax.Node) bool { return !isComment(n) })

func first(n syntax.Node) syntax.Node { return code.Of(n) }

func last(n syntax.Node) syntax.Node { return code.LastOf(n) }
