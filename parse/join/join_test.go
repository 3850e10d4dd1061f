package join_test

import (
	"errors"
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
	scanned map[string]scanned
	closed  map[string]bool
	asker   string // it comes first, and has no prefix
	joiner  join.Joiner
}

type scanned struct {
	*parse.Result
	program *join.Program
	fresh   bool
}

func newSystem(files []txtar.File) *system {
	s := &system{files: map[string]fstest.MapFS{}, scanned: map[string]scanned{}, closed: map[string]bool{}}
	for _, f := range files {
		s.put(f.Name, f.Data)
	}
	return s
}

// put writes a file, whose path starts with its repository. Without content, it removes it.
func (s *system) put(path string, content []byte) {
	name, file, _ := strings.Cut(path, "/")
	if s.files[name] == nil {
		s.files[name] = fstest.MapFS{}
	}
	if s.files[name][file] = (&fstest.MapFile{Data: content}); content == nil {
		delete(s.files[name], file)
	}
	s.scanned[name] = scanned{Result: s.scanned[name].Result}
}

// repositories scans what was edited, and returns those that are open and have code.
func (s *system) repositories(t testing.TB) (repositories []join.Repository) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if !s.scanned[name].fresh {
			result, err := parse.Scan(t.Context(), s.files[name], parse.Options{}, s.scanned[name].Result)
			if errors.Is(err, parse.ErrNoSources) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			program, err := result.Program(t.Context(), s.files[name], nil)
			if err != nil {
				t.Fatal(err)
			}
			s.scanned[name] = scanned{result, &program, true}
		}
		switch r := (join.Repository{Name: name, Graph: s.scanned[name].Graph, Program: s.scanned[name].program}); {
		case s.closed[name]:
		case name == s.asker:
			repositories = slices.Insert(repositories, 0, r)
		default:
			r.Prefix = "@" + name + "/"
			repositories = append(repositories, r)
		}
	}
	return repositories
}

func (s *system) join(t testing.TB) *join.Joined {
	t.Helper()
	joined, err := s.joiner.Join(t.Context(), s.repositories(t))
	if err != nil {
		t.Fatal(err)
	}
	return joined
}

// checkFresh joins again, and checks that a new Joiner gives the same.
func (s *system) checkFresh(t *testing.T, after string) {
	t.Helper()
	got := strings.Split(spell(s.join(t)), "\n")
	fresh, err := new(join.Joiner).Join(t.Context(), s.repositories(t))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range strings.Split(spell(fresh), "\n") {
		if got[i] != want {
			t.Fatalf("after %s, line %d is\n%s\nand in a fresh join\n%s", after, i+1, got[i], want)
		}
	}
}

// spell writes out all of a join, in its order, and what its indexes give.
func spell(j *join.Joined) string {
	var text strings.Builder
	g := j.Graph
	id := func(n graph.NodeID) string { return g.Node(n).ID }
	edge := func(e *graph.Edge) string {
		return fmt.Sprint(id(e.From), " ", id(e.To), e.Site, e.Kind, e.Confidence, e.Dynamic, e.Reason)
	}
	for n, node := range g.Nodes() {
		fmt.Fprintln(&text, node.ID, node.Name, node.File, node.Span, node.Kind, node.Flags, node.BodyHash, g.Raises(n), len(g.WithID(node.ID)), len(g.InFile(node.File)))
		for e := range g.In(n) {
			fmt.Fprintln(&text, "  from", edge(e))
		}
	}
	for e := range g.Edges() {
		fmt.Fprintln(&text, edge(e))
	}
	data := g.Data()
	fmt.Fprintln(&text, data.Entrypoints, data.Sinks, data.Requests, data.Declared)
	fmt.Fprintln(&text, data.Files, data.Skipped, data.Diagnostics, j.Tied, j.Notices)
	return text.String() + "end"
}

func cases(t *testing.T, run func(*testing.T, *txtar.Archive)) {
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
			run(t, archive)
		})
	}
}

// crossings spells the calls, references and dispatches that cross.
func crossings(g *graph.Graph) []string {
	var lines []string
	for e := range g.Edges() {
		from, to := g.Node(e.From), g.Node(e.To)
		repository, _, _ := strings.Cut(from.ID, "/")
		if to.Kind != graph.Proxy && !strings.HasPrefix(to.ID, repository+"/") && e.Kind <= graph.References {
			lines = append(lines, fmt.Sprint(from.ID, " -> ", to.ID, " ", e.Kind, " ", e.Confidence))
		}
	}
	slices.Sort(lines)
	return lines
}

// TestCases joins the top folders of each archive in testdata/across. Its comment lists
// every call, reference and dispatch that crosses; one that is missing there is a decoy.
func TestCases(t *testing.T) {
	cases(t, func(t *testing.T, archive *txtar.Archive) {
		s := newSystem(archive.Files)
		want := slices.DeleteFunc(strings.Split(string(archive.Comment), "\n"), func(line string) bool { return !strings.Contains(line, " -> ") })
		slices.Sort(want)
		whole := s.join(t).Graph
		if got := crossings(whole); !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		checkNothingIsLost(t, s, whole)

		for _, f := range archive.Files {
			for _, content := range [][]byte{{}, f.Data} {
				s.put(f.Name, content)
				s.checkFresh(t, fmt.Sprint(len(content), " bytes in ", f.Name))
			}
		}
	})
}

// checkNothingIsLost checks that each call site is still there, and not both bound and outside.
func checkNothingIsLost(t *testing.T, s *system, whole *graph.Graph) {
	type site struct {
		from string
		span graph.Span
	}
	bound, outside := map[site]bool{}, map[site]bool{}
	for e := range whole.Edges() {
		if at := (site{whole.Node(e.From).ID, e.Site}); e.Kind == graph.Calls && whole.Node(e.To).Kind == graph.Proxy {
			outside[at] = true
		} else if e.Kind == graph.Calls && e.Confidence != graph.Uncertain && e.Reason != graph.OverHTTP {
			bound[at] = true
		}
	}
	for name, result := range s.scanned {
		for e := range result.Graph.Edges() {
			if at := (site{"@" + name + "/" + result.Graph.Node(e.From).ID, e.Site}); e.Kind == graph.Calls && bound[at] == outside[at] {
				t.Errorf("the call at %v is bound: %v, and outside: %v", at, bound[at], outside[at])
			}
		}
	}
}
