package parse

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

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
