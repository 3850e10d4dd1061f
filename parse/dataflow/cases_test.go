package dataflow_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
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
	"github.com/trailmark-mcp/trailmark/parse/dataflow"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// repository is a case, scanned and summarised.
type repository struct {
	testing.TB
	files    fstest.MapFS
	settings dataflow.Settings
	result   *parse.Result
	analysis *dataflow.Analysis
}

func open(t testing.TB, archive *txtar.Archive) *repository {
	r := &repository{TB: t, files: fstest.MapFS{}}
	for _, f := range archive.Files {
		r.files[f.Name] = &fstest.MapFile{Data: f.Data}
	}
	r.scan()
	r.summarise()
	return r
}

func (r *repository) scan() {
	var err error
	if r.result, err = parse.Scan(r.Context(), r.files, parse.Options{}, r.result); err != nil {
		r.Fatal(err)
	}
}

func (r *repository) summarise() {
	var err error
	if r.analysis, err = r.result.Summarise(r.Context(), r.files, nil, r.result.Graph, r.settings, r.analysis); err != nil {
		r.Fatal(err)
	}
}

var everything = dataflow.Query{Origins: []graph.Origin{graph.Remote, graph.Stored, graph.Local}, MinConfidence: graph.Inferred}

func (r *repository) flows(q dataflow.Query) *graph.Flows {
	found, err := r.analysis.Flows(r.Context(), q)
	if err != nil {
		r.Fatal(err)
	}
	return found
}

func (r *repository) place(s graph.FlowStep) string {
	return fmt.Sprintf("%s:%d", r.result.Graph.Node(s.Node).File, s.Line)
}

func (r *repository) places(steps []graph.FlowStep) string {
	var places []string
	for _, s := range steps {
		places = append(places, r.place(s))
	}
	return strings.Join(places, " ")
}

// spelled returns all that a search finds.
func (r *repository) spelled() (rows []string) {
	found := r.flows(everything)
	for _, f := range found.Flows {
		row := fmt.Sprint(f.Sink.ID, f.Sink.Class, f.Sink.Site, f.Origin, f.Confidence, r.places(f.Trace), "; ", r.places(f.Guards))
		for _, e := range f.Entrypoints {
			row += ", " + e.Label()
		}
		rows = append(rows, row)
	}
	return append(rows, fmt.Sprint(len(found.Sinks), found.Cuts, r.places(found.Unfollowed)))
}

func eachCase(t *testing.T, run func(*testing.T, *txtar.Archive), suites ...string) {
	for _, suite := range suites {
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
}

// A marker says what its line is:
//
//	@flow(sql)           a sink of that class starts on it, and remote data reaches that
//	@flow(sql, stored)   likewise, of another origin
//	@guard               a flow lists it among its guards
//
// Every flow must be marked, so a decoy needs no marker.
var marker = regexp.MustCompile(`@flow\((\w+)(?:, (\w+))?\)|@guard`)

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, archive *txtar.Archive) {
		r, traces := open(t, archive), map[string]string{}
		found := r.flows(everything)
		for _, f := range found.Flows {
			at := r.place(graph.FlowStep{Node: f.Sink.Node, Line: f.Sink.Site.Line})
			traces[fmt.Sprint(at, " ", f.Sink.Class, " ", f.Origin)] = r.places(f.Trace)
			if last := f.Trace[len(f.Trace)-1]; last.Line < f.Sink.Site.Line || last.Line > f.Sink.Site.EndLine {
				t.Errorf("the trace to %s ends at %s", at, r.place(last))
			}
			if len(f.Entrypoints) == 0 && f.Origin != graph.Local {
				t.Errorf("no entrypoint feeds %s", at)
			}
		}
		for _, file := range archive.Files {
			for i, line := range bytes.Split(file.Data, []byte("\n")) {
				at := fmt.Sprintf("%s:%d", file.Name, i+1)
				for _, m := range marker.FindAllStringSubmatch(string(line), -1) {
					want := at + " " + m[1] + " " + map[bool]string{true: "remote", false: m[2]}[m[2] == ""]
					isGuard := func(f graph.Flow) bool { return slices.Contains(strings.Fields(r.places(f.Guards)), at) }
					if m[1] == "" && !slices.ContainsFunc(found.Flows, isGuard) || m[1] != "" && traces[want] == "" {
						t.Errorf("missed %s: %s", at, bytes.TrimSpace(line))
					}
					delete(traces, want)
				}
			}
		}
		for flow, trace := range traces {
			t.Errorf("false alarm at %s, by %s", flow, trace)
		}
		if found.Cuts != nil {
			t.Errorf("cut short: %v", found.Cuts)
		}
	}, "flows")
}

func TestFlowsAfterEditsAndAfterReopeningAreThoseOfAFreshAnalysis(t *testing.T) {
	eachCase(t, func(t *testing.T, archive *txtar.Archive) {
		r, random := open(t, archive), rand.New(rand.NewPCG(1, 2))
		for round := range 6 {
			f := archive.Files[random.IntN(len(archive.Files))]
			lines := bytes.SplitAfter(f.Data, []byte("\n"))
			at := random.IntN(len(lines))
			r.files[f.Name] = &fstest.MapFile{Data: bytes.Join(slices.Replace(lines, at, at+random.IntN(2), []byte("\n")), nil)}
			if r.scan(); round%3 == 1 { // summaries outlast edits after which no one asks
				continue
			}
			r.summarise()
			other := &repository{TB: t, files: r.files}
			if round == 0 {
				other.result = parse.Restore("auto", graph.New(r.result.Graph.Data()), r.result.Inputs())
			}
			other.scan()
			if other.summarise(); !slices.Equal(r.spelled(), other.spelled()) {
				t.Fatalf("after an edit at %s:%d\n got %q\nwant %q", f.Name, at+1, r.spelled(), other.spelled())
			}
		}
	}, "flows")
}

// TestEveryShapeOfCodeIsSummarised makes an entrypoint of each function of the resolver's cases.
func TestEveryShapeOfCodeIsSummarised(t *testing.T) {
	eachCase(t, func(t *testing.T, archive *txtar.Archive) {
		r := &repository{TB: t, files: fstest.MapFS{}}
		for _, f := range archive.Files {
			r.files[f.Name] = &fstest.MapFile{Data: f.Data}
		}
		r.scan()
		x := r.result.Graph.Extend()
		for n, node := range r.result.Graph.Nodes() {
			if node.Kind.IsCallable() || node.Kind == graph.Module {
				x.Entrypoints = append(x.Entrypoints, graph.Entrypoint{Node: n, Configured: true})
			}
		}
		var err error
		if r.analysis, err = r.result.Summarise(t.Context(), r.files, nil, x.Graph(), dataflow.Settings{Guesses: true}, nil); err != nil {
			t.Fatal(err)
		}
		if cuts := r.flows(dataflow.Query{Origins: everything.Origins, MinConfidence: graph.Uncertain}).Cuts; cuts != nil {
			t.Errorf("cut short: %v", cuts)
		}
	}, "resolve", "surface")
}
