package parse

import (
	"bytes"
	"errors"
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
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse/dataflow"
)

var tokenPattern = regexp.MustCompile(`\w+|\s+|(?s:.)`)

// scramble edits text by tokens. Unlike edits by bytes, these often leave code that parses,
// with cycles, clashes and wrong arities for the linker.
func scramble(random *rand.Rand, text []byte) []byte {
	tokens := tokenPattern.FindAll(text, -1)
	words := slices.DeleteFunc(slices.Clone(tokens), func(t []byte) bool { return t[0]|0x20 < 'a' || t[0]|0x20 > 'z' })
	for edits := random.IntN(8); edits > 0 && len(words) > 0 && len(tokens) > 0; edits-- {
		at := random.IntN(len(tokens))
		end := min(at+1+random.IntN(8), len(tokens))
		switch random.IntN(6) {
		case 0:
			tokens = slices.Delete(tokens, at, end)
		case 1:
			tokens = slices.Insert(tokens, random.IntN(len(tokens)), slices.Clone(tokens[at:end])...)
		default:
			old, other := words[random.IntN(len(words))], words[random.IntN(len(words))]
			for i := range tokens {
				if bytes.Equal(tokens[i], old) && random.IntN(2) == 0 {
					tokens[i] = other
				}
			}
		}
	}
	return bytes.Join(tokens, nil)
}

// analyse asks what is worked out only on request.
func analyse(t *testing.T, r *Result, fsys fs.FS) {
	if _, err := r.Boundary(t.Context(), fsys, nil, r.Graph, "scrambled"); err != nil {
		t.Fatal(err)
	}
	analysis, err := r.Summarise(t.Context(), fsys, nil, r.Graph, dataflow.Settings{Local: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	found, err := analysis.Flows(t.Context(), dataflow.Query{Origins: []graph.Origin{graph.Remote, graph.Stored, graph.Local}, MinConfidence: graph.Inferred})
	if err != nil {
		t.Fatal(err)
	}
	if i := slices.IndexFunc(found.Cuts, func(cut graph.Omission) bool { return cut.Detail == dataflow.Fault }); i >= 0 {
		t.Fatal(found.Cuts[i])
	}
}

// FuzzScan lowers and links a txtar archive, then a scrambled copy of it. No front end or analysis may panic,
// the graph must read back from its JSON, and a refresh must give what a fresh scan does.
func FuzzScan(f *testing.F) {
	cases, err := filepath.Glob("../testdata/*/*.txtar")
	if err != nil || cases == nil {
		f.Fatal("no cases: ", err)
	}
	for i, name := range cases {
		archive, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(archive, uint64(i))
	}
	for _, l := range languages { // so that the fuzzer sees into the front ends
		isolated := l.Isolated
		l.Isolated = false
		f.Cleanup(func() { l.Isolated = isolated })
	}
	cache := mapCache{} // spares the preludes
	f.Fuzz(func(t *testing.T, archive []byte, seed uint64) {
		if len(cache) > 5000 {
			clear(cache)
		}
		before, after, random := fstest.MapFS{}, fstest.MapFS{}, rand.New(rand.NewPCG(seed, 0))
		for _, file := range txtar.Parse(archive).Files {
			if fs.ValidPath(file.Name) && file.Name != "." {
				before[file.Name], after[file.Name] = &fstest.MapFile{Data: file.Data}, &fstest.MapFile{Data: scramble(random, file.Data)}
			}
		}
		scan := func(fsys fstest.MapFS, previous *Result) (*Result, string) {
			r, err := Scan(t.Context(), fsys, Options{Cache: cache, Workers: 1}, previous)
			if errors.Is(err, ErrNoSources) {
				return nil, ""
			} else if err != nil {
				t.Fatal(err)
			}
			if i := slices.IndexFunc(r.files, func(f *file) bool { return f.Skipped == Crashed }); i >= 0 {
				t.Fatalf("%s: %s\n%s", r.files[i].Path, r.files[i].Detail, fsys[r.files[i].Path].Data)
			}
			var document strings.Builder
			if err := graphjson.Write(&document, notes.NewOverlay(r.Graph, nil), graphjson.Header{}); err != nil {
				t.Fatal(err)
			}
			return r, document.String()
		}
		first, _ := scan(before, nil)
		last, refreshed := scan(after, first)
		if last != nil {
			analyse(t, last, after)
		}
		if _, fresh := scan(after, nil); refreshed != fresh {
			t.Errorf("a refresh differs from a fresh scan")
		}
		if _, _, err := graphjson.Read(strings.NewReader(refreshed)); err != nil && refreshed != "" {
			t.Error(err)
		}
	})
}
