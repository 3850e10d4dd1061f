package tools_test

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// TestResolveCases asks callers_of and callees_of about each archive in testdata/resolve.
// An archive's comment holds lines "defines X", "calls X -> Y" and "never X -> Y", where
// X is FILE:NAME, FILE:Type.method, FILE@LINE, or FILE for its top-level code.
func TestResolveCases(t *testing.T) {
	paths, err := filepath.Glob("../testdata/resolve/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			r := tooltest.Open(t, archive.Files)
			for line := range strings.Lines(string(archive.Comment)) {
				if verb, rest, _ := strings.Cut(line, " "); verb == "defines" || verb == "calls" || verb == "never" {
					expect(r, verb, strings.Fields(rest))
				}
			}
		})
	}
}

func expect(r *tooltest.Repo, verb string, refs []string) {
	claim := verb + " " + strings.Join(refs, " ")
	callers, callees := named(r, refs[0]), named(r, refs[len(refs)-1])
	if len(callers) == 0 || len(callees) == 0 {
		r.T.Errorf("%s: no such node", claim)
		return
	}
	if verb == "defines" {
		return
	}
	if lists(r, "callees_of", callers, callees, verb == "calls") != (verb == "calls") {
		r.T.Errorf("%s: callees_of disagrees", claim)
	}
	if lists(r, "callers_of", callees, callers, verb == "calls") != (verb == "calls") {
		r.T.Errorf("%s: callers_of disagrees", claim)
	}
}

// lists reports whether the tool, asked about a subject, lists a call with one of the others.
// A type's answer includes its constructors' rows, so it can confirm an edge but not refute one.
func lists(r *tooltest.Repo, tool string, subjects, others []*graph.Node, confirm bool) bool {
	for _, subject := range subjects {
		name := subject.ID
		if subject.Kind == graph.Module {
			name = subject.File // its id may be a function's name too
		}
		answer := r.Ask(tool, "name="+name, "limit=1000")
		if !confirm && strings.Contains(string(answer.Structured), `"with_constructors":true`) {
			continue
		}
		for _, row := range answer.Result {
			// A row that has both calls and references may lead with either.
			called := row.Via != "reference"
			for _, site := range row.Sites {
				called = called || site.Via != "" && site.Via != "reference"
			}
			if called && slices.ContainsFunc(others, func(n *graph.Node) bool { return n.ID == row.ID }) {
				return true
			}
		}
	}
	return false
}

var (
	refPattern    = regexp.MustCompile(`^([^:@]+)(?::(.+)|@(\d+))?$`)
	repeatPattern = regexp.MustCompile(`[(#].*`)
)

// named returns the nodes that a ref stands for: the function f before the method T.f,
// and the innermost on a line.
func named(r *tooltest.Repo, ref string) []*graph.Node {
	parts := refPattern.FindStringSubmatch(ref)
	if parts == nil {
		r.T.Fatalf("%q is not FILE, FILE:NAME or FILE@LINE", ref)
	}
	file, name := parts[1], parts[2]
	line, _ := strconv.Atoi(parts[3]) // zero if there is none
	var found []*graph.Node
	best := math.MaxInt
	for _, n := range graphOf(r).Nodes() {
		_, path, _ := strings.Cut(n.ID, ":")
		path = repeatPattern.ReplaceAllString(path, "")
		var rank int
		switch {
		case n.File != file || (n.Kind == graph.Module) != (ref == file):
			continue
		case n.Kind == graph.Module:
		case name != "" && strings.HasSuffix("."+path, "."+name):
			rank = strings.Count(path, ".")
		case line > 0 && int(n.Span.Line) <= line && line <= int(n.Span.EndLine):
			rank = int(n.Span.EndLine - n.Span.Line)
		default:
			continue
		}
		if rank < best {
			found, best = nil, rank
		}
		if rank == best {
			found = append(found, n)
		}
	}
	return found
}

func graphOf(r *tooltest.Repo) *graph.Graph {
	s, err := r.Caller.Registry.Get(r.Caller.Client, "")
	if err != nil {
		r.T.Fatal(err)
	}
	state, err := s.State(r.T.Context())
	if err != nil {
		r.T.Fatal(err)
	}
	return state.Graph()
}
