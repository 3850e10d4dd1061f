package uses_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/uses"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// repository is a case, scanned.
type repository struct {
	*testing.T
	*uses.Program
	files  fstest.MapFS
	result *parse.Result
}

func open(t *testing.T, archive *txtar.Archive) *repository {
	r := &repository{T: t, files: fstest.MapFS{}}
	for _, f := range archive.Files {
		r.files[f.Name] = &fstest.MapFile{Data: f.Data}
	}
	r.scan()
	return r
}

func (r *repository) scan() {
	var err error
	if r.result, err = parse.Scan(r.Context(), r.files, parse.Options{}, r.result); err == nil {
		r.Program, err = r.result.Uses(r.Context(), r.files, nil)
	}
	if err != nil {
		r.Fatal(err)
	}
}

// declarations returns the symbols and the named nodes, by id.
func (r *repository) declarations() map[string]*graph.Node {
	all := map[string]*graph.Node{}
	for n := range r.Declared(func(string) bool { return true }) {
		all[n.ID] = n
	}
	for _, n := range r.result.Graph.Nodes() {
		if all[n.ID] != nil {
			r.Errorf("%s is both a node and a symbol", n.ID)
		} else if n.Kind != graph.Proxy && n.Kind != graph.Module && !n.Is(graph.Synthetic) {
			all[n.ID] = n
		}
	}
	return all
}

func (r *repository) of(n *graph.Node) *uses.Found {
	found, err := r.Of(r.Context(), n)
	if err != nil {
		r.Fatal(err)
	}
	return found
}

func eachCase(t *testing.T, suite string, run func(*testing.T, *txtar.Archive)) {
	paths, _ := filepath.Glob("../../testdata/" + suite + "/*.txtar")
	if len(paths) == 0 {
		t.Fatalf("testdata/%s has no cases", suite)
	}
	for _, path := range paths {
		t.Run(suite+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			run(t, archive)
		})
	}
}

// A marker says what its line is to the declaration of an id:
//
//	@read(ID), @write, @type, @import, @call    it uses it so
//	@kin(ID)                                    it uses its kin
//	@shares(ID)                                 it declares another, with which it shares a use
//	@unresolved(ID)                             it spells its word, and is bound to nothing
//	@field(ID), @constant, @variable, @alias    it declares it, as a symbol of that kind
//	@declares(ID)                               it declares it: a function or a type, or a symbol again
//
// Of each id that a case names, every such line must be marked. So a decoy needs no marker.
var marker = regexp.MustCompile(`@(read|write|type|import|call|kin|shares|unresolved|field|constant|variable|alias|declares)\((\S+:\S+)\)`)

func TestCases(t *testing.T) {
	eachCase(t, "uses", func(t *testing.T, archive *txtar.Archive) {
		marked := map[string][]string{}
		for _, f := range archive.Files {
			for i, line := range strings.Split(string(f.Data), "\n") {
				for _, m := range marker.FindAllStringSubmatch(line, -1) {
					marked[m[2]] = append(marked[m[2]], fmt.Sprintf("%s:%d %s", f.Name, i+1, m[1]))
				}
			}
		}
		if len(marked) == 0 {
			t.Fatal("it has no markers")
		}
		r := open(t, archive)
		all := r.declarations()
		for id, want := range marked {
			if all[id] == nil {
				t.Errorf("nothing has the id %s", id)
			} else if got := r.markersOf(all[id]); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				t.Errorf("%s\n unmarked: %q\nnot found: %q", id, without(got, want), without(want, got))
			}
		}
	})
}

func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
}

func (r *repository) markersOf(n *graph.Node) (lines []string) {
	add := func(at graph.Place, what string) {
		lines = append(lines, fmt.Sprintf("%s:%d %s", at.File, at.Line, what))
	}
	found, err := r.WithKin(r.Context(), n)
	if err != nil {
		r.Fatal(err)
	}
	first := r.Declaration(n)
	for _, u := range found.Related {
		add(u.Place, "kin")
	}
	for _, other := range found.Sharing {
		add(r.Declaration(other), "shares")
	}
	switch {
	case n.Kind == graph.TypeAlias:
		add(first, "alias")
	case n.Kind.IsSymbol():
		add(first, n.Kind.String())
	}
	for _, at := range found.Declarations {
		if at != first || !n.Kind.IsSymbol() {
			add(at, "declares")
		}
	}
	for _, u := range found.Uses {
		add(u.Place, u.Role.String())
	}
	for _, u := range found.Unresolved {
		add(u.Place, "unresolved")
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}
