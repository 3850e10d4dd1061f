// Package golang is the front end for Go, built on go/parser.
//
// Pointers are erased, so a value and a pointer to it have the same methods. Files
// for every system and processor are read, and see each other only if some build
// holds both. Other build tags, cgo, assembly and go:linkname are not followed.
package golang

import (
	_ "embed"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
	"unsafe"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

//go:embed prelude.txtar
var prelude string

// Language describes Go.
var Language = &ir.Language{
	Key:          "go",
	Extensions:   []string{".go"},
	Interpreters: []string{"gorun", "yaegi"},
	LineFeedOnly: true,
	Lower:        lowerFile,
	Lexicon:      lexicon,
	Family: &ir.Family{
		IsManifest: isManifest,
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule},
	},
	Rules: &ir.Rules{
		Typing:      ir.StaticTyping,
		NameRules:   ir.NameRules{Separator: ".", UnknownIsExternal: true, CompleteImports: true, CapitalisedMembers: true},
		MemberRules: ir.MemberRules{MemberOrder: ir.Shallowest, UnitMembers: true},
		CallRules:   ir.CallRules{CallConverts: true},
		ValueRules:  ir.ValueRules{UniformOperands: true, IterableFunctions: true, ClosedLibraries: true},
		Builtins: ir.Builtins{
			Implicit: "init main",
			String:   "string", Integer: "int", Boolean: "bool", Sequence: sliceType,
			Collectors: []string{"append"},
			Formatters: map[string]ir.FormatStyle{"Sprintf": ir.Percents},
			RaiseName:  "panic",
		},
	},
}

// The prelude's names for the types that Go spells with punctuation or a keyword.
const (
	sliceType = "__slice"
	mapType   = "__map"
	chanType  = "__chan"
)

const maxDiagnostics = 20

// lowerer turns one file's tree into facts.
type lowerer struct {
	*ir.Builder
	src    string
	base   int
	lines  []int
	line   int // the last line found, since positions are asked for nearly in order
	nested []extent
	tokens []byte
	depth  int

	stack    []ir.ExprID // the items of the lists being built
	varying  int         // how many elements of literals were no constants
	declared declarations
	imported map[string]bool // the paths that are imported under their own name
	iota     string          // its value, within the declaration of a constant
	results  *ast.FieldList  // of the function around
}

func lowerFile(name string, src []byte) *ir.File {
	files := token.NewFileSet()
	base := files.Base()
	tree, err := parser.ParseFile(files, name, src, parser.ParseComments|parser.SkipObjectResolution)
	l := &lowerer{src: unsafe.String(unsafe.SliceData(src), len(src)), base: base, imported: map[string]bool{}}
	file := files.File(token.Pos(base))
	l.lines = file.Lines()
	if len(l.lines) == 0 {
		l.lines = []int{0}
	}
	l.Builder = ir.NewBuilder(l.src)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list[:min(len(list), maxDiagnostics)] {
			l.Diagnose(uint32(l.lineOf(e.Pos.Offset)+1), e.Msg)
		}
	}
	l.header(name, tree)
	for _, decl := range tree.Decls {
		l.decl(decl)
	}
	if !l.Test {
		giveData(l.Builder)
	}
	l.Decl(0).BodyHash = l.fileHash(tree)
	return l.Finish()
}

func (l *lowerer) header(name string, tree *ast.File) {
	l.Test = strings.HasSuffix(strings.ToLower(name), "_test.go") || strings.Contains("/"+name, "/testdata/")
	l.Generated = ast.IsGenerated(tree)
	l.Decl(0).Doc = l.doc(tree.Doc)
	expr := buildConstraint(tree)
	l.Excluded = excludedPlatforms(name, expr)
	l.Package = l.Str(tree.Name.Name)
	l.Namesake(l.written(tree.Name))
	if isIgnored(expr) { // only `go run` builds it
		l.Hint(ir.RunsAsScript, "", "")
	}
}

func (l *lowerer) doc(group *ast.CommentGroup) ir.Str {
	if group == nil {
		return 0
	}
	return l.Doc(group.Text())
}
