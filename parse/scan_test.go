package parse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/golang"
)

// lowered counts the files that a variant of Go lowered in this process.
var lowered atomic.Int32

// TestMain adds two variants of Go that misbehave on request: .here and .apart.
func TestMain(m *testing.M) {
	for _, key := range []string{"here", "apart"} {
		variant := *golang.Language
		variant.Key, variant.Extensions, variant.Isolated = key, []string{"." + key}, key == "apart"
		variant.Lower = func(path string, src []byte) *ir.File {
			lowered.Add(1)
			if bytes.Contains(src, []byte("PANIC")) {
				panic("asked to")
			}
			if bytes.Contains(src, []byte("STALL")) && os.Getenv("STALL") != "" {
				_ = os.WriteFile(os.Getenv("STALL"), nil, 0o666) // tells the test that it has come this far
				time.Sleep(time.Hour)
			}
			return golang.Language.Lower(path, src)
		}
		languages = append(slices.Clip(languages), &variant)
	}
	ServeIfWorker()
	os.Exit(m.Run())
}

func tree(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndContents, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func mustScan(t *testing.T, fsys fstest.MapFS, options Options, previous *Result) *Result {
	t.Helper()
	r, err := Scan(t.Context(), fsys, options, previous)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// outline lists a result's functions, then what it left out.
func outline(r *Result) string {
	var parts []string
	for _, n := range r.Graph.Data().Nodes {
		if n.Kind == graph.Function {
			parts = append(parts, n.Name)
		}
	}
	slices.Sort(parts)
	for _, o := range slices.Concat(r.Graph.Skipped(), r.Graph.Diagnostics()) {
		parts = append(parts, o.Path+": "+o.Reason)
	}
	return strings.Join(slices.Compact(parts), ", ")
}

func function(name string) string { return "package p\nfunc " + name + "() {}\n" }

func TestBadFilesAreReportedAndTheRestIsRead(t *testing.T) {
	utf16 := []byte{0xFE, 0xFF}
	for _, c := range []byte(function("Wide")) {
		utf16 = append(utf16, 0, c)
	}
	fsys := tree(
		"UPPER.GO", function("Upper"), "bom.go", "\uFEFF"+function("Bom"), "wide.go", string(utf16), "fine.apart", function("Apart"),
		"a.apart", "PANIC", "b.here", "PANIC", "c.go", "\x00\x01\x02", "d.go", strings.Repeat(" ", maxSize+1), "e.zig", "", "notes.txt", "",
		"f.go", function("Before")+"var = ",
	)
	r := mustScan(t, fsys, Options{}, nil)
	const want = "Apart, Before, Bom, Upper, Wide, a.apart: parser crashed, b.here: parser crashed, c.go: binary, " +
		"d.go: too large, e.zig: unsupported language, f.go: syntax error"
	if got := outline(r); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	if text, err := r.Source(fsys, "wide.go"); string(text) != function("Wide") {
		t.Errorf("source is %q, %v", text, err)
	}
	fsys["wide.go"].Data = []byte(function("Wide"))
	if _, err := r.Source(fsys, "wide.go"); !errors.Is(err, ErrChanged) {
		t.Errorf("source of a changed file: error %v", err)
	}
}

func TestNegationLiftsTheSizeLimit(t *testing.T) {
	fsys := tree("a.go", function("A"), "big.go", function("Big")+strings.Repeat(" ", maxSize))
	r := mustScan(t, fsys, Options{}, nil)
	for rule, want := range map[string]string{"!big.go": "A, Big", "": "A, big.go: too large"} {
		fsys[".trailmarkignore"] = &fstest.MapFile{Data: []byte(rule)}
		if r = mustScan(t, fsys, Options{}, r); outline(r) != want {
			t.Errorf("with %q: got %s, want %s", rule, outline(r), want)
		}
	}
}

func TestMinified(t *testing.T) {
	bundle := strings.Repeat(`function a(b){return b.c("x y z",1)};`, 50)
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"lib.MIN.js", "", true},
		{"bundle.js", "/* licence */\n" + bundle, true},
		{"bundle.py", bundle, false},
		{"image.js", `const image = "` + strings.Repeat("f(x);", 2000) + "\";\nexport function show() {}", false},
		{"table.js", "const table = [" + strings.Repeat("[1,2],", 2000) + "];", false},
		{"spaced.js", strings.Repeat("if (a) { b = c(d, e); } ", 50), false},
		{"mostly-source.js", bundle + strings.Repeat("\nrun(1);", 400), false},
	} {
		if got := isMinified(c.name, []byte(c.text)); got != c.want {
			t.Errorf("%s: minified is %t", c.name, got)
		}
	}
}

func TestSelection(t *testing.T) {
	fsys := tree("a.go", function("A"), "b.here", function("B"))
	both, _ := Select(" Here, go,go")
	one, _ := Select("go")
	r := mustScan(t, fsys, Options{Languages: both}, nil)
	if both.String() != "go,here" || outline(r) != "A, B" {
		t.Errorf("%s gives %s", both, outline(r))
	}
	if got := outline(mustScan(t, fsys, Options{Languages: one}, r)); got != "A, b.here: language not selected" {
		t.Errorf("go gives %s", got)
	}
	if _, err := Select("go,cobol"); err == nil || !strings.Contains(err.Error(), `"cobol"`) {
		t.Errorf("unknown language: error %v", err)
	}
	_, err := Scan(t.Context(), tree("node_modules/a.go", ""), Options{}, nil)
	if !errors.Is(err, ErrNoSources) || !strings.Contains(err.Error(), "node_modules/: dependency folder") {
		t.Errorf("nothing to read: error %v", err)
	}
}

type mapCache map[ir.FileKey]*ir.File

func (c mapCache) Empty() bool { return len(c) == 0 }

func (c mapCache) Load(keys []ir.FileKey) (facts []*ir.File) {
	for _, key := range keys {
		facts = append(facts, c[key])
	}
	return facts
}

func (c mapCache) Store(keys []ir.FileKey, facts []*ir.File) {
	for i, key := range keys {
		c[key] = facts[i]
	}
}

func TestOnlyNewContentIsLowered(t *testing.T) {
	fsys, options := tree("a.here", function("A"), "b.here", function("B")), Options{Cache: mapCache{}}
	step := func(what string, previous *Result, wantLowered int32, want string) *Result {
		t.Helper()
		lowered.Store(0)
		r := mustScan(t, fsys, options, previous)
		if lowered.Load() != wantLowered || outline(r) != want {
			t.Errorf("%s: lowered %d files and got %s; want %d and %s", what, lowered.Load(), outline(r), wantLowered, want)
		}
		return r
	}
	first := step("cold", nil, 2, "A, B")
	step("from the cache", nil, 0, "A, B")
	restored := Restore(auto, first.Graph, first.Inputs())
	if !step("unchanged", first, 0, "A, B").SameGraph(first) || !step("restored", restored, 0, "A, B").SameGraph(restored) {
		t.Error("the same files gave a new graph")
	}
	fsys["b.here"].Data = []byte(function("C"))
	edited := step("edited", first, 1, "A, C")
	if edited.SameGraph(first) || edited.find("a.here").facts != first.find("a.here").facts || fmt.Sprint(edited.ChangedSince(first)) != "[b.here]" {
		t.Errorf("an edit of b.here changed %v, or the facts of a.here", edited.ChangedSince(first))
	}
	step("restored and edited", restored, 0, "A, C")
}

func TestATimeoutIsNotKept(t *testing.T) {
	fsys, cache, usual := tree("a.go", function("A"), "slow.apart", function("STALL")), mapCache{}, limits
	t.Cleanup(func() { limits = usual })
	limits.Time = 50 * time.Millisecond
	t.Setenv("STALL", os.DevNull)
	r := mustScan(t, fsys, Options{Cache: cache}, nil)
	limits = usual
	t.Setenv("STALL", "")
	if r = mustScan(t, fsys, Options{Cache: cache}, r); outline(r) != "A, slow.apart: parser timed out" {
		t.Errorf("without Retry: %s", outline(r))
	}
	for _, previous := range []*Result{nil, r, Restore(auto, r.Graph, r.Inputs())} {
		if got := outline(mustScan(t, fsys, Options{Cache: cache, Retry: true}, previous)); got != "A, STALL" {
			t.Errorf("with Retry: %s", got)
		}
	}
}

func TestProgressAndCancellation(t *testing.T) {
	fsys := tree("a.go", function("A"), "b.apart", function("B"))
	var seen []string
	mustScan(t, fsys, Options{Progress: func(p Progress) { seen = append(seen, p.String()) }}, nil)
	if got := strings.Join(seen, "; "); got != "listing files; parsing, 1 of 2 files; parsing, 2 of 2 files; linking" {
		t.Errorf("progress: %s", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Scan(ctx, fsys, Options{Progress: func(p Progress) {
		if p.Phase == Parsing {
			cancel()
		}
	}}, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want cancellation", err)
	}
}
