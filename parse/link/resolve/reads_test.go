package resolve

import (
	"go/ast"
	"go/parser"
	"go/token"
	gotypes "go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// unrecorded are the ways to find something in a file that leave no dependency. A pass that used one
// on another file would be kept after an edit that changes its result.
var unrecorded = strings.Fields(`Bound Named EntriesOf EntriesAround IsImported IsPrivate Shares RecordFields Wrapper ReturnsOf
	StoreTo RoleOf SitesIn Constructors Members SelfNamed Places Sites Stores Returns Entries Outward Imports Marks Positions`)

// exempt are the functions that may, each with the reason.
var exempt = map[string]string{
	"Tasks": ownFile, "Perform": ownFile, "visit": ownFile, "mayNameFunction": ownFile, "unresolved": ownFile,
	"isHandedOver": ownFile, "accessorsRun": ownFile, "fillFields": ownFile,
	"denote.go": wholeFiles, "preprocessed.go": wholeFiles, "expansion.go": wholeFiles, "property.go": wholeFiles, "open.go": wholeFiles, "text.go": wholeFiles,
	"published.go": oneState, "borrowed.go": oneState,
	"expected":  "the row is that of a Place, whose detail covers it",
	"summarise": "the members are a summary's",
	"bindCall":  "an expression's hash says whether it has a Place",
}

const (
	ownFile    = "it reads only the file of the pass, or serves a Resolver"
	oneState   = "it serves only Publishing, whose answers are never kept"
	wholeFiles = "it serves only a Resolver, whose answers last while the files that it touched do"
)

func TestOtherFilesAreReadThroughTheView(t *testing.T) {
	names, _ := filepath.Glob("*.go")
	positions, used := token.NewFileSet(), map[string]bool{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			for n := range ast.Preorder(function) {
				x, ok := n.(*ast.SelectorExpr)
				if !ok || !slices.Contains(unrecorded, x.Sel.Name) {
					continue
				}
				switch from := gotypes.ExprString(x.X); {
				case strings.HasSuffix(from, ".view"), slices.Contains([]string{"graph", "ir", "value"}, from):
				case exempt[name] != "":
					used[name] = true
				case exempt[function.Name.Name] != "":
					used[function.Name.Name] = true
				default:
					t.Errorf("%s: %s reads %s; ask the View, as index/detail.go says", positions.Position(x.Pos()), function.Name, gotypes.ExprString(x))
				}
			}
		}
	}
	for name := range exempt {
		if !used[name] {
			t.Errorf("%s needs no exemption", name)
		}
	}
}
