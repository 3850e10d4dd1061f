package tools_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// A session's nodes are numbered in the order that edits brought them, with gaps. No answer may show that.
func TestAnswersAfterEditsAreThoseOfAFreshScan(t *testing.T) {
	files := tooltest.Archive(t, "testdata/shop.txtar").Files
	for _, name := range []string{"go-gin", "python-django", "java-annotations", "requests-services"} {
		for _, f := range tooltest.Archive(t, "../testdata/surface/"+name+".txtar").Files {
			files = append(files, txtar.File{Name: path.Join(name, f.Name), Data: f.Data})
		}
	}
	files = append(files, txtar.File{Name: ".trailmark/entrypoints.toml", Data: []byte("[[entrypoint]]\nname_regex = \"(?i)save|render\"\n")})
	edited, random := tooltest.Open(t, files[:2]), rand.New(rand.NewPCG(1, 2))
	for _, share := range []int{2, 1} {
		for step, i := range random.Perm(len(files)) {
			if edited.Write(files[i].Name, string(files[i].Data[:len(files[i].Data)/share])); step%4 == 0 {
				edited.Ask("graph_summary")
			}
		}
	}
	fresh := tooltest.Server(t, edited.Root, t.TempDir())

	s, err := edited.Caller.Registry.Get("", "")
	if err != nil {
		t.Fatal(err)
	}
	state, err := s.State(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	g := state.Graph()
	if g.IDLimit() == g.NodeCount() || g.Configuration().EntrypointsAdded == 0 {
		t.Fatalf("the edits left no gap among %d numbers, or the configuration did %+v", g.IDLimit(), g.Configuration())
	}
	questions := [][]string{
		{"graph_summary"}, {"unresolved_calls"}, {"complexity_hotspots", "threshold=1"}, {"attack_surface"}, {"run_preanalysis"}, {"subgraph"},
		{"functions_that_raise", "exception_name=ValueError"}, {"search_nodes", "query=e"}, {"search_nodes", "query=e", "kind=proxy"},
		{"callers_of", "name=main"}, {"callers_of", "name=sav"}, {"connect_subgraphs", "source=entrypoints", "target=sinks:exec"},
		{"nodes_with_annotation", "kind=taint_propagation"}, {"nodes_with_annotation", "kind=blast_radius"},
	}
	for _, name := range strings.Fields("entrypoints tainted unreferenced cycles privilege_boundary entrypoint_reachable") {
		questions = append(questions, []string{"subgraph", "name=" + name})
	}
	for _, kind := range strings.Fields("call-graph class-hierarchy containment module-deps complexity data-flow") {
		questions = append(questions, []string{"diagram", "type=" + kind})
	}
	for _, n := range g.Nodes() {
		if n.Kind != graph.Module && random.IntN(12) == 0 {
			for _, tool := range strings.Fields("callers_of callees_of ancestors_of reachable_from entrypoint_paths_to") {
				questions = append(questions, []string{tool, "name=" + n.ID, "min_confidence=uncertain"})
			}
			questions = append(questions, []string{"diagram", "focus=" + n.ID}, []string{"diagram", "type=sequence", "focus=" + n.ID})
		}
	}
	incidental := regexp.MustCompile(fmt.Sprintf(`%s|%s|\d{4}-\d\d-\d\dT\S+`, edited.SessionID(), fresh.SessionID()))
	for _, q := range questions {
		if got, want := incidental.ReplaceAllString(edited.Outcome(q...), ""), incidental.ReplaceAllString(fresh.Outcome(q...), ""); got != want {
			t.Errorf("%s:\n got %s\nwant %s", q, got, want)
		}
	}
}
