package export_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/join"
)

// crossing is an edge between repositories in the graph that across_sessions asks.
type crossing struct {
	kind string // or its via
	line uint32
}

func spellLink(sourceRepo, source, targetRepo, target string) string {
	return fmt.Sprintf("@%s/%s -> @%s/%s", sourceRepo, source, targetRepo, target)
}

// joined returns the pairs that links may have, as the repositories give them when they are open together.
func (o *organisation) joined() map[string]crossing {
	var repositories []join.Repository
	for _, name := range o.names() {
		files := os.DirFS(filepath.Join(o.root, name))
		result, err := parse.Scan(o.Context(), files, parse.Options{}, nil)
		if errors.Is(err, parse.ErrNoSources) {
			continue
		}
		o.check(err)
		program, err := result.Program(o.Context(), files, nil)
		o.check(err)
		repositories = append(repositories, join.Repository{Name: name, Prefix: "@" + name + "/", Graph: result.Graph, Program: &program})
	}
	var joiner join.Joiner
	joined, err := joiner.Join(o.Context(), repositories)
	o.check(err)
	pairs, g := map[string]crossing{}, joined.Graph
	for e := range g.Edges() {
		from, to := joiner.Owner(e.From), joiner.Owner(e.To)
		if from == to || from == "" || to == "" || e.Confidence == graph.Uncertain || e.Kind == graph.Dispatches || e.Kind == graph.Imports || e.Kind == graph.Contains {
			continue
		}
		pair, c := g.Node(e.From).ID+" -> "+g.Node(e.To).ID, crossing{e.Kind.String(), e.Site.Line}
		if e.Via == graph.ViaHTTP || e.Via.Crosses() {
			c.kind = e.Via.String()
		}
		if old, known := pairs[pair]; !known || old.kind != "calls" {
			pairs[pair] = c
		}
	}
	return pairs
}

func (o *organisation) links() map[string]bool {
	links := map[string]bool{}
	for _, row := range o.table("SELECT source_repo, source, target_repo, target FROM links") {
		links[spellLink(row[0], row[1], row[2], row[3])] = true
	}
	return links
}

// lacking are the edges of the cases that take another repository's code to find.
var lacking = map[string]string{
	"@lib/src.extra:each -> @app/main:visit":             "a callback",
	"@app/main:task -> @lib/kit:Job":                     "an interface that is met by its shape",
	"@kit/disk.disk:Disk -> @app/main:Flusher":           "likewise",
	"@app/Main:Main.unsure -> @lib/Bank:Bank.keep(Card)": "an overload that takes a supertype",
}

// TestLinksAgree checks that links has the edges of the joined graph and no other, but for those that
// are lacking. The comment of a case in testdata/links lists them all.
func TestLinksAgree(t *testing.T) {
	paths, _ := filepath.Glob("testdata/links/*.txtar")
	across, _ := filepath.Glob("../testdata/across/*.txtar")
	if len(paths) == 0 || len(across) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range slices.Concat(paths, across) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			archive := read(t, path)
			o := unpack(t, archive).exportAll()
			got, want, comment := o.links(), o.joined(), "\n"+string(archive.Comment)
			for pair := range got {
				if _, ok := want[pair]; !ok {
					t.Errorf("links has %s, and the joined graph does not", pair)
				} else if slices.Contains(paths, path) && !strings.Contains(comment, "\n"+pair+"\n") {
					t.Errorf("the case does not list\n%s", pair)
				}
			}
			for pair := range want {
				if isExcused := lacking[pair] != ""; got[pair] == isExcused {
					t.Errorf("%s: in links: %v; said to be lacking: %v", pair, got[pair], isExcused)
				}
			}
			for line := range strings.Lines(comment) {
				if line = strings.TrimSpace(line); slices.Contains(paths, path) && strings.HasPrefix(line, "@") && !got[line] {
					t.Errorf("links lacks %s", line)
				}
			}
		})
	}
}

// BenchmarkAgreement compares links with the joined graph, for the repositories in the folder that
// TRAILMARK_BENCH_DIR names. With -v it lists the differences.
func BenchmarkAgreement(b *testing.B) {
	root := os.Getenv("TRAILMARK_BENCH_DIR")
	if root == "" {
		b.Skip("set TRAILMARK_BENCH_DIR to a folder of repositories")
	}
	o := newOrganisation(b, root)
	for _, name := range o.names() {
		if _, err := o.try(o.source(name)); !errors.Is(err, parse.ErrNoSources) {
			o.check(err)
		}
	}
	got, want := o.links(), o.joined()
	all, found := map[string]float64{}, map[string]float64{}
	for _, pair := range slices.Sorted(maps.Keys(want)) {
		c := want[pair]
		if all[c.kind]++; got[pair] {
			found[c.kind]++
			delete(got, pair)
		} else if testing.Verbose() {
			fmt.Println("lacks", c.kind, c.line, pair)
		}
	}
	for _, pair := range slices.Sorted(maps.Keys(got)) {
		if testing.Verbose() {
			fmt.Println("extra", pair)
		}
	}
	for kind := range all {
		b.ReportMetric(all[kind], kind)
		b.ReportMetric(100*found[kind]/all[kind], kind+"-%")
	}
	b.ReportMetric(float64(len(got)), "extra")
}
