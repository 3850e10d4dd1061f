package tools_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestTheFirstFormatOfSnapshotsOpens(t *testing.T) {
	files, _ := tooltest.FirstFormat(t, "testdata/format-1.txtar")
	r := tooltest.Open(t, files)
	r.Says("open_repository repo_path="+r.Root+" snapshot="+tooltest.FirstSnapshot, "unverified")
	r.Says("callers_of name=Store.save", "app:order", `Store().save("x")`)
	r.Says("callers_of name=app:audit", "app:order")
	r.Says("callers_of name=memcpy", "bin.app:order")
	r.Says("attack_surface", "POST /orders")
	r.Says("unresolved_calls", "unknown")
	r.Says("functions_that_raise exception_name=ValueError", "app:Store.save")
	r.Says("annotations_of name=Store.save", "The line is trusted", "R1: Shell")
}

func TestTheFirstFormatOfNotesOpens(t *testing.T) {
	files, text := tooltest.FirstFormat(t, "testdata/format-1.txtar")
	data := t.TempDir()
	r := tooltest.Server(t, tooltest.Open(t, files[:1]).Root, data)
	r.Says("annotate_node name=app:audit kind=finding description=x", "annotated") // to learn where notes go
	kept, _ := filepath.Glob(filepath.Join(data, "repositories", "*", "notes.json"))
	if len(kept) != 1 || os.WriteFile(kept[0], *text("notes.json"), 0o600) != nil {
		t.Fatalf("found %v", kept)
	}
	r.Says("annotate_node name=Store.save kind=finding description=Newer", "annotated")
	r.Says("annotations_of name=Store.save", "The line is trusted", "R1: Shell", "Newer")
	r.Says("subgraph name=sarif:lint", "app:Store.save")
	r.Says("callers_of name=memcpy", "bin.app:order")
}

var jsonField = regexp.MustCompile(`("\w+"):\s*("[^"\\]*"|\d+)`)

// forge gives a few fields of a JSON document an extreme number, or the value of a namesake,
// so that it mostly still decodes.
func forge(random *rand.Rand, document []byte) []byte {
	fields := jsonField.FindAllSubmatch(document, -1)
	return jsonField.ReplaceAllFunc(document, func(field []byte) []byte {
		key, value, _ := bytes.Cut(field, []byte(":"))
		if random.IntN(len(fields)) > 2 || bytes.Contains(key, []byte("version")) {
			return field
		}
		if !bytes.HasSuffix(value, []byte(`"`)) {
			return fmt.Appendf(nil, "%s:%d", key, []int{0, 1, 1000, math.MaxInt32}[random.IntN(4)])
		}
		namesakes := slices.DeleteFunc(slices.Clone(fields), func(other [][]byte) bool { return !bytes.Equal(other[1], key) })
		return namesakes[random.IntN(len(namesakes))][0]
	})
}

// FuzzForgedSnapshot opens a snapshot that came with a repository, and the live graph that
// takes its notes. Either may be refused, but no question may panic or hang.
func FuzzForgedSnapshot(f *testing.F) {
	_, text := tooltest.FirstFormat(f, "testdata/format-1.txtar")
	for seed := range uint64(8) {
		f.Add(*text("graph.json"), *text("notes.json"), *text("scan-metadata.json"), seed)
	}
	f.Fuzz(func(t *testing.T, graph, notes, metadata []byte, seed uint64) {
		files, text := tooltest.FirstFormat(t, "testdata/format-1.txtar")
		random := rand.New(rand.NewPCG(seed, 0))
		*text("graph.json"), *text("notes.json"), *text("scan-metadata.json") = forge(random, graph), forge(random, notes), forge(random, metadata)
		r := tooltest.Open(t, files)
		for _, question := range []string{
			"findings", "open_repository repo_path=" + r.Root + " snapshot=" + tooltest.FirstSnapshot,
			"graph_summary", "findings", "attack_surface", "unresolved_calls", "run_preanalysis", "subgraph name=sarif:lint",
			"search_nodes query=e detail=full", "callers_of name=Store.save", "reachable_from name=app:order", "source_of name=Store.save",
			"source_of name=app:order context_lines=3", "entrypoint_paths_to name=Store.save", "annotations_of name=Store.save",
			"diagram type=call-graph", "diagram type=class-hierarchy", "save_snapshot",
		} {
			words := strings.Fields(question)
			if _, err := r.Try(words[0], words[1:]...); err != nil && strings.Contains(err.Error(), "fault in trailmark") {
				t.Errorf("%s: %v", question, err)
			}
		}
	})
}
