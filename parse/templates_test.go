package parse

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/golang"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

func TestTemplatesAreFoundByNameOrContent(t *testing.T) {
	known := languages
	t.Cleanup(func() { languages = known })
	languages = append(slices.Clip(languages), template.Language(ir.Language{
		Key: "page", Extensions: []string{".page.go"}, Shared: []string{".text"}, Lower: golang.Language.Lower, Lexicon: golang.Language.Lexicon,
		Holds: func(_ string, src []byte) bool { return bytes.HasPrefix(src, []byte("package")) },
	}, golang.Language))
	const code = "package p\n"
	fsys := tree("a.go", code, "a.text", code, "b.page.go", code, "c.text", "prose", "d.haml", "%p", "e.py", "")
	describe := func(r *Result) string {
		var modules []string
		for _, n := range r.Graph.Nodes() {
			modules = append(modules, n.ID)
		}
		slices.Sort(modules)
		summary := r.Graph.Summary()
		return fmt.Sprint(modules, summary.SourceFileCounts, summary.SkippedFiles.ByReason)
	}
	host, _ := Select("go")
	first := mustScan(t, fsys, Options{Languages: host}, nil)
	if got, want := describe(first), `[a a\.text b\.page] map[go:1 page:2] map[language not selected:1 unsupported language:1]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	fsys["a.text"], fsys["c.text"] = fsys["c.text"], fsys["a.text"]
	if got, want := describe(mustScan(t, fsys, Options{Languages: host}, first)), `[a b\.page c] map[go:1 page:2] map[language not selected:1 unsupported language:1]`; got != want {
		t.Errorf("after an edit got %s, want %s", got, want)
	}
}

func TestAByteOrderMarkAndLineEndsChangeNoTemplate(t *testing.T) {
	names, err := filepath.Glob("../testdata/resolve/*-*s.txtar")
	if err != nil {
		t.Fatal(err)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasSuffix(name, "-views.txtar") && !strings.HasSuffix(name, "-templates.txtar")
	})
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		edges := func(mark, lineEnd string) (all []string) {
			fsys := fstest.MapFS{}
			for _, f := range archive.Files {
				fsys[f.Name] = &fstest.MapFile{Data: []byte(mark + strings.ReplaceAll(string(f.Data), "\n", lineEnd))}
			}
			g := mustScan(t, fsys, Options{}, nil).Graph
			for e := range g.Edges() {
				all = append(all, fmt.Sprint(g.Node(e.From).ID, " ", g.Node(e.To).ID, " ", e.Site.Line, ":", e.Site.Col))
			}
			return all
		}
		if got, want := edges("\uFEFF", "\r\n"), edges("", "\n"); !slices.Equal(got, want) {
			t.Errorf("%s has the edges\n%q, want\n%q", name, got, want)
		}
	}
}
