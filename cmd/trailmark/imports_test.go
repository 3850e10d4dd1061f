package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/trailmark-mcp/trailmark/"

// layers says what each package may import from this module. A pattern that ends in /...
// covers a tree, and the first that matches a package is its rule.
var layers = []struct{ packages, mayImport string }{
	{"graph/internal/generic", ""},
	{"graph/internal/graphtest", "graph"},
	{"graph", "graph/internal/generic"},
	{"graph/analysis", "graph graph/internal/generic"},
	{"graph/diff", "graph graph/analysis graph/internal/generic"},
	{"graph/notes", "graph graph/analysis graph/internal/generic"},
	{"graph/words", ""},
	{"graph/overview", "graph graph/analysis"},
	{"graph/search", "graph graph/analysis graph/words graph/internal/generic"},
	{"graph/encoding/...", "graph graph/analysis graph/diff graph/notes graph/search graph/encoding/... graph/internal/generic"},
	{"graph/diagram/...", "graph graph/analysis graph/diff graph/notes graph/diagram/..."},
	{"parse/ir", ""},
	{"parse/cfg", "parse/ir"},
	{"parse/lexical", "graph parse/ir"},
	{"parse/syntax/...", "parse/syntax/..."},
	{"parse/walk", "graph parse/ir"},
	{"parse/worker", "parse/ir parse/syntax"},
	{"parse/lang", "parse/ir parse/lang/..."},
	{"parse/lang/lower", "parse/ir parse/syntax"},
	{"parse/lang/c", "parse/ir parse/syntax parse/lang/lower parse/lang/lex parse/lang/manifest"},
	{"parse/lang/cpp", "parse/ir parse/lang/c parse/lang/lex"},
	{"parse/lang/kotlin", "parse/ir parse/syntax/... parse/lang/lower parse/lang/java"},
	{"parse/lang/template/...", "parse/ir parse/syntax/... parse/lang/..."},
	{"parse/lang/manifest", "parse/ir"},
	{"parse/lang/...", "parse/ir parse/syntax/... parse/lang/lower parse/lang/manifest"},
	{"parse/link/layered", ""},
	{"parse/link/index", "parse/ir parse/link/layered"},
	{"parse/link/value", "parse/ir parse/link/index parse/link/layered"},
	{"parse/link/memo", "parse/ir parse/link/index parse/link/value"},
	{"parse/link/resolve", "graph parse/ir parse/cfg parse/link/index parse/link/value parse/link/memo"},
	{"parse/link", "graph parse/ir parse/link/..."},
	{"parse/framework/word", "parse/ir"},
	{"parse/framework/flow", "parse/framework/word"},
	{"parse/framework", "parse/ir parse/framework/flow parse/framework/word"},
	{"parse/framework/...", "parse/ir parse/framework/... parse/lang/manifest"},
	{"parse/surface/...", "graph graph/analysis parse/ir parse/cfg parse/lang/manifest parse/link/resolve parse/link/index parse/link/value parse/framework/... parse/surface/..."},
	{"parse/contracts", "graph parse/ir parse/link parse/link/index parse/link/resolve parse/framework/..."},
	{"parse/hooks", "graph parse/ir parse/link/index parse/framework/..."},
	{"parse/uses", "graph parse/ir parse/hooks parse/link parse/link/index parse/link/resolve parse/framework/..."},
	{"parse/dataflow", "graph parse/ir parse/link parse/link/index parse/link/resolve parse/framework/..."},
	{"parse/join", "graph parse/ir parse/link parse/link/index parse/surface"},
	{"parse/boundary", "graph parse/ir parse/link parse/link/index parse/link/resolve parse/surface"},
	{"parse", "graph parse/..."},
	{"snapshot/...", "graph graph/analysis graph/diff graph/notes graph/encoding/... parse/ir snapshot/..."},
	{"session/...", "graph graph/analysis graph/diff graph/notes graph/search graph/words graph/encoding/... parse parse/dataflow parse/ir parse/join parse/uses parse/walk snapshot/... session/..."},
	{"tools/tool/prose", ""},
	{"tools/tool", "session/... tools/model tools/tool/prose"},
	{"tools/tool/...", "graph/... parse/surface/urls session/... tools/tool/..."},
	{"tools/journal", ""},
	{"tools/model", "session/secret"},
	{"tools/internal/tooltest", "graph/... parse session/... tools tools/tool"},
	{"tools/mcpserver", "graph/diagram/render session/... tools tools/tool"},
	{"tools/rest", "graph/diagram/engine session/... tools tools/tool tools/diagrams tools/journal"},
	{"tools/explorer", "graph/... session/... tools tools/tool/..."},
	{"tools", "tools/..."},
	{"tools/...", "graph/... parse/surface/urls session/... tools/tool/... tools/journal tools/model"}, // a toolset, which imports no other
	{"export/lake", ""},
	{"export", "graph graph/analysis session session/config session/secret tools/tool/query tools/tool/rows export/lake"},
	{"cmd/...", "export graph/... parse/... snapshot/... session/... tools/... cmd/..."},
}

func matches(pattern, pkg string) bool {
	tree, isTree := strings.CutSuffix(pattern, "/...")
	return pkg == tree || isTree && strings.HasPrefix(pkg, tree+"/")
}

// TestImportDirections reads the files itself, so that it covers every platform's.
func TestImportDirections(t *testing.T) {
	root, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		checked++
		return checkImports(t, name)
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}

func checkImports(t *testing.T, name string) error {
	file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
	if err != nil {
		return err
	}
	pkg := path.Dir(name)
	for _, layer := range layers {
		if !matches(layer.packages, pkg) {
			continue
		}
		allowed := strings.Fields(layer.mayImport)
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if ours && !slices.ContainsFunc(allowed, func(pattern string) bool { return matches(pattern, imported) }) {
				t.Errorf("%s imports %s; %s may import only %v", name, imported, layer.packages, allowed)
			}
		}
		return nil
	}
	t.Errorf("%s belongs to no layer; add it to the table", pkg)
	return nil
}
