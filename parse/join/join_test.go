package join_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/join"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// system is some repositories, and what the last join of them left.
type system struct {
	files   map[string]fstest.MapFS
	results map[string]*parse.Result
	linked  *join.Linked
}

func (s *system) merge(t *testing.T) *join.Merged {
	t.Helper()
	programs := map[string]join.Program{}
	var repositories []join.Repository
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		result, err := parse.Scan(t.Context(), s.files[name], parse.Options{}, s.results[name])
		if err == nil {
			programs[name], err = result.Program(t.Context(), s.files[name], nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		s.results[name] = result
		repositories = append(repositories, join.Repository{Name: name, Prefix: "@" + name + "/", Data: new(result.Graph.Data())})
	}
	var err error
	if s.linked, err = join.Link(t.Context(), programs, s.linked); err != nil {
		t.Fatal(err)
	}
	return join.Merge(repositories, s.linked)
}

// edges spells the edges that pass a test, each once.
func edges(m *join.Merged, keep func(e graph.Edge, crosses bool) bool) []string {
	var lines []string
	for _, e := range m.Edges {
		from, to := m.Nodes[e.From], m.Nodes[e.To]
		repository, _, _ := strings.Cut(from.ID, "/")
		if keep(e, to.Kind != graph.Proxy && !strings.HasPrefix(to.ID, repository+"/")) {
			lines = append(lines, fmt.Sprint(from.ID, " -> ", to.ID, " ", e.Kind, " ", e.Confidence))
		}
	}
	slices.Sort(lines)
	return lines
}

// TestCases joins the top folders of each archive in testdata/across. Its comment lists
// every call, reference and dispatch that crosses; one that is missing there is a decoy.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/across/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := &system{files: map[string]fstest.MapFS{}, results: map[string]*parse.Result{}}
			put := func(f txtar.File, content []byte) {
				name, file, _ := strings.Cut(f.Name, "/")
				if s.files[name] == nil {
					s.files[name] = fstest.MapFS{}
				}
				s.files[name][file] = &fstest.MapFile{Data: content}
			}
			for _, f := range archive.Files {
				put(f, f.Data)
			}
			want := slices.DeleteFunc(strings.Split(string(archive.Comment), "\n"), func(line string) bool { return !strings.Contains(line, " -> ") })
			slices.Sort(want)
			whole := s.merge(t)
			if got := edges(whole, func(e graph.Edge, crosses bool) bool { return crosses && e.Kind <= graph.References }); !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
			checkNothingIsLost(t, s, whole)

			// After a file is emptied, and again once it is back, relinking gives what linking afresh does.
			all := func(graph.Edge, bool) bool { return true }
			for _, f := range archive.Files {
				for _, content := range [][]byte{nil, f.Data} {
					put(f, content)
					relinked := edges(s.merge(t), all)
					if fresh := (&system{files: s.files, results: s.results}); !slices.Equal(relinked, edges(fresh.merge(t), all)) {
						t.Errorf("with %d bytes in %s, relinking differs", len(content), f.Name)
					}
				}
			}
		})
	}
}

// checkNothingIsLost checks that each call site is still there, and not both bound and outside.
func checkNothingIsLost(t *testing.T, s *system, whole *join.Merged) {
	type site struct {
		from string
		span graph.Span
	}
	bound, outside := map[site]bool{}, map[site]bool{}
	for _, e := range whole.Edges {
		if at := (site{whole.Nodes[e.From].ID, e.Site}); e.Kind == graph.Calls && whole.Nodes[e.To].Kind == graph.Proxy {
			outside[at] = true
		} else if e.Kind == graph.Calls && e.Confidence != graph.Uncertain && e.Reason != graph.OverHTTP {
			bound[at] = true
		}
	}
	for name, result := range s.results {
		for _, e := range result.Graph.Data().Edges {
			if at := (site{"@" + name + "/" + result.Graph.Data().Nodes[e.From].ID, e.Site}); e.Kind == graph.Calls && bound[at] == outside[at] {
				t.Errorf("the call at %v is bound: %v, and outside: %v", at, bound[at], outside[at])
			}
		}
	}
}
