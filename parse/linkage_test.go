package parse

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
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
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

var (
	editFolder = flag.String("edit-folder", "", "also make random edits to a copy of this `folder`, in memory")
	editRounds = flag.Int("edit-rounds", 3, "how many times to compare each edited program with a fresh link")
	editSeed   = flag.Uint64("edit-seed", 1, "the seed of the edits")
)

// editor makes random edits to a program, and relinks it after each.
type editor struct {
	*testing.T
	random  *rand.Rand
	read    func(path string) []byte
	texts   map[string][]byte
	program link.Program
	graph   *graph.Graph
	linkage *linkage
	removed []link.Input
	log     []string // of the edits since the last comparison
}

func newEditor(t *testing.T, fsys fs.FS) *editor {
	r, err := Scan(t.Context(), fsys, Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	e := &editor{T: t, texts: map[string][]byte{}, graph: r.Graph, linkage: r.state}
	e.random = rand.New(rand.NewPCG(*editSeed, uint64(r.Graph.EdgeCount())))
	e.read = func(path string) []byte {
		text, _ := r.Source(fsys, path) // the scan has just read it
		return text
	}
	if e.program, err = r.Program(t.Context(), fsys, nil); err != nil {
		t.Fatal(err)
	}
	return e
}

func (e *editor) link(previous *linkage) (*graph.Graph, *linkage) {
	var sources []graph.SourceFile
	for _, in := range e.program.Files {
		sources = append(sources, graph.SourceFile{Path: in.Path, Language: in.Language.Key})
	}
	g, l, err := relink(e.Context(), e.program, sources, nil, previous)
	if err != nil {
		e.Fatal(err, e.log)
	}
	return g, l
}

// edit changes a file near the far end of some edge, since what others use is what can go stale.
func (e *editor) edit() {
	at, line := e.random.IntN(len(e.program.Files)), 0
	for range 20 {
		shards := e.graph.Parts().Shards
		edges := shards[e.random.IntN(len(shards))].Edges
		if len(edges) == 0 {
			continue
		}
		edge := edges[e.random.IntN(len(edges))]
		if to := e.graph.Node(edge.To); to.File != "" && to.File != e.graph.Node(edge.From).File {
			at = slices.IndexFunc(e.program.Files, func(in link.Input) bool { return in.Path == to.File })
			line = int(to.Span.Line) + e.random.IntN(int(to.Span.EndLine-to.Span.Line)+1)
			break
		}
	}
	e.program.Files = slices.Clone(e.program.Files)
	if e.random.IntN(7) == 0 && len(e.program.Files)+len(e.removed) > 1 {
		e.removeOrRestore(at)
	} else {
		e.rewrite(&e.program.Files[at], line)
	}
	e.graph, e.linkage = e.link(e.linkage)
}

func (e *editor) removeOrRestore(at int) {
	if len(e.removed) > 0 && (len(e.program.Files) == 1 || e.random.IntN(2) == 0) {
		e.program.Files, e.log = append(e.program.Files, e.removed[0]), append(e.log, e.removed[0].Path+" is back")
		e.removed = e.removed[1:]
		slices.SortFunc(e.program.Files, func(a, b link.Input) int { return strings.Compare(a.Path, b.Path) })
		return
	}
	e.removed, e.log = append(e.removed, e.program.Files[at]), append(e.log, e.program.Files[at].Path+" goes")
	e.program.Files = slices.Delete(e.program.Files, at, at+1)
}

func (e *editor) rewrite(in *link.Input, line int) {
	if e.texts[in.Path] == nil || e.random.IntN(6) == 0 {
		e.texts[in.Path] = e.read(in.Path)
	}
	var text []byte
	var how string
	var facts *ir.File
	for tries := 0; tries < 4 && (facts == nil || len(facts.Diagnostics) > len(in.Facts.Diagnostics)); tries++ {
		text, how = e.mutated(e.texts[in.Path], line)
		facts = in.Language.Lower(in.Path, bytes.Clone(text))
	}
	e.texts[in.Path], in.Facts, e.log = text, facts, append(e.log, in.Path+": "+how)
}

var wordPattern = regexp.MustCompile(`\w+`)

// mutated changes some lines of a text, at a line if that is not zero.
func (e *editor) mutated(text []byte, line int) (_ []byte, how string) {
	lines := strings.SplitAfter(string(text), "\n")
	at := min(line, len(lines)) - 1
	if at < 0 {
		at = e.random.IntN(len(lines))
	}
	other := min(max(at+e.random.IntN(41)-20, 0), len(lines)-1)
	run := slices.Clone(lines[at:min(at+1+e.random.IntN(2)*e.random.IntN(8), len(lines))])
	own, near := wordPattern.FindAllStringIndex(lines[at], -1), wordPattern.FindAllString(lines[other], -1)
	switch kind := e.random.IntN(6); {
	case kind < 3 && own != nil && near != nil:
		word := own[e.random.IntN(len(own))]
		lines[at] = lines[at][:word[0]] + near[e.random.IntN(len(near))] + lines[at][word[1]:]
		how = fmt.Sprintf("line %d becomes %q", at+1, lines[at])
	case kind == 3:
		lines, how = slices.Insert(lines, other, run...), fmt.Sprintf("%q is copied to line %d", run, other+1)
	case kind == 4:
		lines[at], lines[other], how = lines[other], lines[at], fmt.Sprintf("lines %d and %d swap", at+1, other+1)
	default:
		lines, how = slices.Delete(lines, at, at+len(run)), fmt.Sprintf("%q goes from line %d", run, at+1)
	}
	return []byte(strings.Join(lines, "")), how
}

// compare fails unless the graph is that of a fresh link, in all it says and in its order.
func (e *editor) compare() {
	fresh, _ := e.link(nil)
	got, want := spellInOrder(e.graph), spellInOrder(fresh)
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || got[i] != want[i] {
			e.Fatalf("after\n\t%s\n got %q\nwant %q", strings.Join(e.log, "\n\t"), got[min(i, len(got)):min(i+2, len(got))], want[min(i, len(want)):min(i+2, len(want))])
		}
	}
	e.log = nil
}

func spellInOrder(g *graph.Graph) (lines []string) {
	for edge := range g.Edges() {
		e := *edge
		e.From, e.To = 0, 0
		lines = append(lines, fmt.Sprint(g.Node(edge.From).ID, " ", g.Node(edge.To).ID, e))
	}
	for n, node := range g.Nodes() {
		lines = append(lines, fmt.Sprint(node.ID, node.Kind, node.Span, node.Flags, node.Complexity, node.BodyHash, g.Raises(n)))
	}
	data := g.Data()
	for _, e := range data.Entrypoints {
		contract := e.Contract
		e.Contract = nil // which would print as its address
		lines = append(lines, fmt.Sprint(e, contract))
	}
	return append(lines, fmt.Sprint(data.Sinks), fmt.Sprint(data.Requests), fmt.Sprint(data.Resolution), fmt.Sprint(data.Diagnostics))
}

func TestRandomEditsGiveTheGraphOfAFreshScan(t *testing.T) {
	run := func(t *testing.T, fsys fs.FS, editsPerRound int) {
		e := newEditor(t, fsys)
		for range *editRounds {
			for range editsPerRound {
				e.edit()
			}
			e.compare()
		}
	}
	if *editFolder != "" {
		run(t, os.DirFS(*editFolder), 40)
		return
	}
	for _, suite := range []string{"resolve", "surface"} {
		cases, _ := filepath.Glob("../testdata/" + suite + "/*.txtar")
		if len(cases) == 0 {
			t.Fatalf("testdata/%s has no cases", suite)
		}
		for _, path := range cases {
			t.Run(suite+"/"+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				archive, err := txtar.ParseFile(path)
				if err != nil {
					t.Fatal(err)
				}
				fsys := fstest.MapFS{}
				for _, f := range archive.Files {
					fsys[f.Name] = &fstest.MapFile{Data: f.Data}
				}
				run(t, fsys, 2)
			})
		}
	}
}
