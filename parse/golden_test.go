package parse_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/golden")

const howToUpdate = "if that is intended, run: go test ./parse -run Golden -update"

// TestGolden pins the whole graph of each case. A case says which answers are right; its
// golden file only shows what a change does to all the others.
func TestGolden(t *testing.T) {
	cache := &sharedFacts{}
	for _, suite := range []string{"resolve", "surface"} {
		cases, _ := filepath.Glob("../testdata/" + suite + "/*.txtar")
		if len(cases) == 0 {
			t.Fatalf("testdata/%s has no cases", suite)
		}
		strays, _ := filepath.Glob("../testdata/golden/" + suite + "/*")
		for _, path := range cases {
			name := suite + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
			golden := filepath.FromSlash("../testdata/golden/" + name + ".txt")
			strays = slices.DeleteFunc(strays, func(stray string) bool { return stray == golden })
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				checkGolden(t, golden, spellGraph(scanCase(t, path, cache)))
			})
		}
		for _, stray := range strays {
			if !*update {
				t.Errorf("%s has no case; %s", stray, howToUpdate)
			} else if err := os.Remove(stray); err != nil {
				t.Error(err)
			}
		}
	}
}

// sharedFacts is a cache in memory, which spares each case the lowering of its preludes.
type sharedFacts struct{ byKey sync.Map }

func (c *sharedFacts) Empty() bool { return false }

func (c *sharedFacts) Load(keys []ir.FileKey) []*ir.File {
	facts := make([]*ir.File, len(keys))
	for i, key := range keys {
		if found, ok := c.byKey.Load(key); ok {
			facts[i] = found.(*ir.File)
		}
	}
	return facts
}

func (c *sharedFacts) Store(keys []ir.FileKey, facts []*ir.File) {
	for i, key := range keys {
		c.byKey.Store(key, facts[i])
	}
}

func scanCase(t *testing.T, path string, cache parse.Cache) graph.Data {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for _, f := range archive.Files {
		fsys[f.Name] = &fstest.MapFile{Data: f.Data}
	}
	result, err := parse.Scan(t.Context(), fsys, parse.Options{Cache: cache, Workers: 1}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result.Graph.Data()
}

func checkGolden(t *testing.T, golden, got string) {
	t.Helper()
	want, err := os.ReadFile(golden)
	switch {
	case err == nil && strings.ReplaceAll(string(want), "\r\n", "\n") == got:
	case *update:
		if err := cmp.Or(os.MkdirAll(filepath.Dir(golden), 0o777), os.WriteFile(golden, []byte(got), 0o666)); err != nil {
			t.Fatal(err)
		}
	case err != nil:
		t.Fatalf("%v; %s", err, howToUpdate)
	default:
		t.Errorf("the graph differs from %s; %s\n%s", golden, howToUpdate, differingLines(string(want), got))
	}
}

// differingLines returns the lines that only one text has, each with the id of its node.
func differingLines(want, got string) string {
	surplus := map[string]int{}
	for step, text := range map[int]string{-1: want, 1: got} {
		var id string
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, "\t") {
				line = id + line
			} else {
				id, _, _ = strings.Cut(line, "\t")
			}
			surplus[strings.TrimRight(line, "\r\n")] += step
		}
	}
	var out strings.Builder
	for _, line := range slices.Sorted(maps.Keys(surplus)) {
		out.WriteString(strings.Repeat("- "+line+"\n", max(-surplus[line], 0)))
		out.WriteString(strings.Repeat("+ "+line+"\n", max(surplus[line], 0)))
	}
	return out.String()
}

// spellGraph gives a line to each node, by id, and under it one to all that starts there,
// by position. An edge that names no confidence is certain.
//
//	app:run	function app.py:3-4 exported complexity=1
//		calls app:save @4:4-4:10 inferred
func spellGraph(data graph.Data) string {
	type fact struct {
		site graph.Span
		text string
	}
	facts := make([][]fact, len(data.Nodes))
	add := func(n graph.NodeID, site graph.Span, parts ...string) {
		facts[n] = append(facts[n], fact{site, words(parts...)})
	}
	for _, e := range data.Edges {
		add(e.From, e.Site, e.Kind.String(), data.Nodes[e.To].ID, spellSite(e.Site),
			when(e.Confidence != graph.Certain, e.Confidence.String()), when(e.Dynamic, "dynamic"), e.Reason.String(), when(e.Via != graph.Written, "via="+e.Via.String()))
	}
	for n, types := range data.Raises {
		for _, t := range types {
			add(n, graph.Span{}, "raises", t.Name, when(t.Module != "", "of "+t.Module), when(t.Supertypes != nil, "< "+strings.Join(t.Supertypes, ", ")))
		}
	}
	for _, e := range data.Entrypoints {
		add(e.Node, graph.Span{}, "entrypoint", e.Kind, e.Trust.String(), e.AssetValue, "["+words(e.Framework, e.Method, e.Path)+"]",
			when(e.File != "", fmt.Sprintf("@%s:%d", e.File, e.Line)), e.Description)
	}
	for _, s := range data.Sinks {
		add(s.Node, s.Site, "sink", s.Class, s.Callee, spellSite(s.Site))
	}
	for _, r := range data.Requests {
		add(r.Node, r.Site, "request", r.Method, r.URL, spellSite(r.Site))
	}

	var blocks []string
	for i, n := range data.Nodes {
		slices.SortFunc(facts[i], func(a, b fact) int {
			return cmp.Or(cmp.Compare(a.site.Line, b.site.Line), cmp.Compare(a.site.Col, b.site.Col), cmp.Compare(a.text, b.text))
		})
		block := spellNode(n) + "\n"
		for _, f := range facts[i] {
			block += "\t" + f.text + "\n"
		}
		blocks = append(blocks, block)
	}
	slices.Sort(blocks) // a tab follows the id, and sorts before all that an id can hold
	for _, o := range slices.Concat(data.Skipped, data.Diagnostics) {
		blocks = append(blocks, fmt.Sprintf("left out\t%s:%d %s\n", o.Path, o.Line, o.Reason))
	}
	return strings.Join(blocks, "")
}

var flagNames = map[graph.NodeFlags]string{
	graph.Test: "test", graph.Generated: "generated", graph.Exported: "exported", graph.Abstract: "abstract",
	graph.Constructor: "constructor", graph.Getter: "getter", graph.Static: "static", graph.Synthetic: "synthetic",
	graph.Hook: "hook", graph.Overridable: "overridable",
}

func spellNode(n *graph.Node) string {
	parts := []string{n.Kind.String(), when(n.File != "", fmt.Sprintf("%s:%d-%d", n.File, n.Span.Line, n.Span.EndLine))}
	for bit := graph.NodeFlags(1); bit != 0; bit <<= 1 {
		parts = append(parts, when(n.Is(bit), cmp.Or(flagNames[bit], fmt.Sprintf("flag=%#x", uint(bit)))))
	}
	return n.ID + "\t" + words(append(parts, when(n.Complexity != 0, fmt.Sprint("complexity=", n.Complexity)))...)
}

func spellSite(s graph.Span) string {
	return when(s != graph.Span{}, fmt.Sprintf("@%d:%d-%d:%d", s.Line, s.Col, s.EndLine, s.EndCol))
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// words joins the parts that are not empty, on one line.
func words(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
