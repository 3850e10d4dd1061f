package all

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/framework"
)

const (
	// otherNames are what code calls a framework, where that is not the Name of a value.
	otherNames framework.Words = "activerecord activesupport actiondispatch rspec eloquent illuminate lombok newtonsoft aspnetcore androidx"
	// ordinaryNames are those of languages, their platforms and interpreters, and those that are everyday words in a compiler.
	ordinaryNames framework.Words = "c go java javascript kotlin php python ruby rust solidity swift net node foundation linux windows npm sqlite3 " +
		"expr lambda echo request requests got workers connect anchor android pytest unittest deno bun yaegi vue svelte astro ejs jinja twig blade ws"
)

var wordsInName = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

// TestEnginesNameNoFramework reads the identifiers and strings of the front ends, the linker and
// package surface. Comments are free to show a framework's code as an example.
func TestEnginesNameNoFramework(t *testing.T) {
	names := map[string]bool{}
	for _, name := range otherNames.List() {
		names[name] = true
	}
	for _, f := range Frameworks {
		if name := strings.ToLower(strings.Join(wordsInName.FindAllString(f.Name, -1), "")); !ordinaryNames.Has(name) {
			names[name] = true
		}
	}
	root := os.DirFS("../..")
	for _, tree := range []string{"lang", "link", "surface", "contracts", "dataflow"} {
		err := fs.WalkDir(root, tree, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
				return err
			}
			src, err := fs.ReadFile(root, file)
			if found := namesIn(t, src, names); found != nil {
				t.Errorf("parse/%s names %s; move what it knows into parse/framework", file, strings.Join(found, ", "))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// namesIn returns those of some names that up to three words in a row of an identifier or a literal spell.
func namesIn(t *testing.T, src []byte, names map[string]bool) []string {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	ast.Inspect(file, func(n ast.Node) bool {
		var words []string
		switch n := n.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.Ident:
			words = wordsInName.FindAllString(n.Name, -1)
		case *ast.BasicLit:
			words = wordsInName.FindAllString(n.Value, -1)
		}
		for i := range words {
			for end := i + 1; end <= min(i+3, len(words)); end++ {
				if name := strings.ToLower(strings.Join(words[i:end], "")); names[name] && !slices.Contains(found, name) {
					found = append(found, name)
				}
			}
		}
		return true
	})
	return found
}

func TestNamesIn(t *testing.T) {
	const src = "package p; import `flask`; func railsRoute() { trails(`ActiveRecord::Base`) } // flask"
	got := namesIn(t, []byte(src), map[string]bool{"rails": true, "activerecord": true, "flask": true, "rout": true})
	if !slices.Equal(got, []string{"rails", "activerecord"}) {
		t.Errorf("found %v", got)
	}
}
