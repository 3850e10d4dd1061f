package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store { return NewStore(t.TempDir(), Config{CacheDir: t.TempDir()}) }

var sampleInputs = []ir.Input{{FileKey: ir.FileKey{Path: "a.go", Hash: ir.Hash{1}}, Stamp: ir.Stamp{Size: 1 << 20}}}

func write(t *testing.T, s *Store, metadata Metadata) Written {
	t.Helper()
	metadata.Language = "auto"
	written, err := s.Write(sampleContent(), metadata)
	if err != nil {
		t.Error(err)
	}
	return written
}

func sampleContent() Content {
	g := graph.New(graph.Data{
		Nodes: []*graph.Node{{ID: "a:f", Name: "f", File: "a.go", Complexity: 12}},
		Edges: []graph.Edge{{}},
		Files: []graph.SourceFile{{Path: "a.go", Language: "go"}},
	})
	return Content{Overlay: notes.NewOverlay(g, nil), Scanned: g, Inputs: sampleInputs}
}

func names(t *testing.T, dir string) []string {
	t.Helper()
	found, err := fs.Glob(os.DirFS(dir), "*")
	check(t, err)
	return found
}

func TestWriteThenLoad(t *testing.T) {
	s := newStore(t)
	w := write(t, s, Metadata{})
	files := names(t, filepath.Join(s.root, ".trailmark", "snapshots", w.Name))
	if got := strings.Join(files, " "); got != "entrypoints.json graph.json hotspots.json scan-metadata.json subgraphs.json summary.json" {
		t.Errorf("files: %s", got)
	}
	for _, name := range files {
		if content, _ := os.ReadFile(filepath.Join(w.Dir, name)); !json.Valid(content) {
			t.Errorf("%s is not JSON: %s", name, content)
		}
	}
	newest, notices := s.Newest("auto", "")
	if newest == nil || newest.Dir != w.Dir || notices != nil || newest.Data.Nodes[0].ID != "a:f" {
		t.Fatalf("newest is %+v, with notices %q", newest, notices)
	}
	if other, notices := s.Newest("go", ""); other != nil || notices != nil {
		t.Errorf("another language option found %+v, with notices %q", other, notices)
	}
	for _, lose := range []string{"nothing", w.Name + copySuffix, w.Name + receiptSuffix} {
		check(t, os.RemoveAll(filepath.Join(s.cache, lose)))
		loaded, err := s.Load(w.Name)
		check(t, err)
		if loaded.Verified == strings.HasSuffix(lose, receiptSuffix) || len(loaded.Data.Edges) != 1 || len(loaded.Inputs) != 1 || loaded.Inputs[0].FileKey != sampleInputs[0].FileKey {
			t.Errorf("having lost %s: %+v", lose, loaded)
		}
	}
	if _, err := s.Load("../.."); err == nil || !strings.Contains(err.Error(), w.Name) {
		t.Errorf("an unknown name gives %v, which does not list the known", err)
	}
}

func TestUnsoundSnapshotsArePassedOver(t *testing.T) {
	replace := func(path, old, with string) error {
		content, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, []byte(strings.Replace(string(content), old, with, 1)), 0o600))
	}
	for _, c := range []struct {
		notice string
		spoil  func(s *Store, w Written) error
	}{
		{"graph.json is not as", func(_ *Store, w Written) error { return os.Truncate(filepath.Join(w.Dir, graphName), 9) }},
		{"graph.json is not as", func(_ *Store, w Written) error { return replace(filepath.Join(w.Dir, graphName), `"f"`, `"g"`) }},
		{"summary.json is missing", func(_ *Store, w Written) error { return os.Remove(filepath.Join(w.Dir, summaryName)) }},
		{"cache is damaged", func(s *Store, w Written) error {
			return replace(filepath.Join(s.cache, w.Name+copySuffix), "a:f", "a:g")
		}},
		{"no record", func(_ *Store, w Written) error {
			return os.Rename(w.Dir, filepath.Join(filepath.Dir(w.Dir), "99990101T000000.000000Z"))
		}},
		{"newer format", func(_ *Store, w Written) error {
			return replace(filepath.Join(w.Dir, metadataName), `"schema_version": 1`, `"schema_version": 2`)
		}},
	} {
		s := newStore(t)
		sound := write(t, s, Metadata{})
		check(t, c.spoil(s, write(t, s, Metadata{})))
		newest, notices := s.Newest("auto", "")
		if newest == nil || newest.Name != sound.Name || len(notices) != 1 || !strings.Contains(notices[0], c.notice) {
			t.Errorf("%s: got %+v, with notices %q", c.notice, newest, notices)
		}
	}
}

func TestPruning(t *testing.T) {
	s := newStore(t)
	saved, newer := write(t, s, Metadata{Saved: true}), write(t, s, Metadata{})
	dir := filepath.Dir(saved.Dir)
	check(t,
		os.WriteFile(filepath.Join(newer.Dir, metadataName), []byte(`{"schema_version":2,"inputs":[]}`), 0o600),
		os.Mkdir(filepath.Join(dir, asidePrefix+"20200101T000000.000000Z"), 0o700),
		os.Mkdir(filepath.Join(dir, "mine"), 0o700))
	s.forget(write(t, s, Metadata{}).Name)
	var automatic []string
	for range keptAutomatic + 2 {
		automatic = append(automatic, write(t, s, Metadata{}).Name)
	}
	frozen := write(t, s, Metadata{Saved: true, Frozen: true})
	want := slices.Concat([]string{saved.Name, newer.Name}, automatic[2:], []string{frozen.Name, "mine"})
	if got := names(t, dir); !slices.Equal(got, want) {
		t.Errorf("kept %q, want %q", got, want)
	}
	if newest, _ := s.Newest("auto", ""); newest == nil || newest.Name != automatic[len(automatic)-1] {
		t.Errorf("newest is %+v", newest)
	}
}

func TestAutomaticSnapshotsStayUnderTenTimesTheSource(t *testing.T) {
	s := newStore(t)
	saved, noted := write(t, s, Metadata{Saved: true}), write(t, s, Metadata{})
	dir := filepath.Dir(saved.Dir)
	r, _ := s.receipt(noted.Name)
	r.Metadata.NotesRevision = "as an earlier release wrote it"
	check(t, s.writeReceipt(noted.Name, r))
	var one int64
	for _, d := range r.Files {
		one += d.Size
	}
	writeOf := func(sourceSize int64) string {
		c := sampleContent()
		c.Inputs = []ir.Input{{FileKey: sampleInputs[0].FileKey}, {Stamp: ir.Stamp{Size: 1 << 30}, Skipped: "too large"}}
		check(t, os.WriteFile(filepath.Join(s.root, "a.go"), make([]byte, sourceSize), 0o600))
		w, err := s.Write(c, Metadata{Language: "auto"})
		check(t, err)
		return w.Name
	}
	expect := func(want ...string) {
		t.Helper()
		if got := names(t, dir); !slices.Equal(got, append([]string{saved.Name}, want...)) {
			t.Errorf("kept %q, want the saved one and %q", got, want)
		}
	}
	writeOf(1)
	expect(noted.Name, writeOf(1))
	writeOf(one / 4)
	expect(writeOf(one/4), writeOf(one/4))
	expect(writeOf(one * 3 / 20))
}

func TestAnUnfinishedSnapshot(t *testing.T) {
	s := newStore(t)
	atWork, err := s.Begin(Metadata{Language: "auto"})
	check(t, err)
	killed, err := s.Begin(Metadata{Language: "auto"})
	check(t, err)
	killed.release()
	closeRoot(killed.snapshots)
	check(t, os.WriteFile(filepath.Join(s.cache, killed.Name+writingSuffix), nil, 0o600)) // a kill leaves the file, unlocked
	if newest, notices := s.Newest("auto", ""); newest != nil || notices != nil {
		t.Errorf("newest is %+v, with notices %q", newest, notices)
	}
	if got := names(t, filepath.Dir(atWork.Dir)); !slices.Equal(got, []string{asidePrefix + atWork.Name}) {
		t.Errorf("the folders are %q, want only that of the writer at work", got)
	}
	ended, end := context.WithCancel(t.Context())
	if end(); s.Await(ended, atWork.Dir) == nil || s.Await(ended, killed.Name) != nil {
		t.Error("a writer at work is not waited for, or a killed one is")
	}
	planned, pauses := atWork.Written, 0
	written, err := atWork.Finish(sampleContent(), func() { pauses++ })
	check(t, err, s.Await(ended, atWork.Name))
	if newest, _ := s.Newest("auto", ""); newest == nil || newest.Dir != planned.Dir || written.Dir != planned.Dir || pauses == 0 || len(names(t, s.cache)) != 2 {
		t.Errorf("newest is %+v, after %d pauses; the cache holds %q", newest, pauses, names(t, s.cache))
	}
}

func TestALargeFileIsWrittenWhole(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "large"))
	check(t, err)
	want := make([]byte, 6<<20)
	_, _ = rand.New(rand.NewSource(1)).Read(want)
	out := uncached(f)
	for part := range slices.Chunk(want, 300_001) {
		_, err := out.Write(part)
		check(t, err)
	}
	check(t, f.Close())
	if got, _ := os.ReadFile(f.Name()); !slices.Equal(got, want) {
		t.Errorf("%d bytes differ from the %d written", len(got), len(want))
	}
	if _, err := out.Write(want); err == nil {
		t.Error("a write to a closed file did not fail")
	}
}

func TestNoWriteFollowsALink(t *testing.T) {
	for link, staysInRepository := range map[string]bool{".trailmark": false, ".trailmark/snapshots": false, ".trailmark/.gitignore": true} {
		s, outside := newStore(t), t.TempDir()
		target, path := outside, filepath.Join(s.root, link)
		if staysInRepository {
			target = filepath.Join(outside, "victim")
		}
		check(t, os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(target, path))
		w := write(t, s, Metadata{})
		if found := names(t, outside); found != nil {
			t.Errorf("%s: wrote %q through it", link, found)
		}
		if strings.HasPrefix(w.Dir, s.root) != staysInRepository || (w.Notices == nil) != staysInRepository {
			t.Errorf("%s: wrote to %s, with notices %q", link, w.Dir, w.Notices)
		}
		if newest, _ := s.Newest("auto", ""); newest == nil || newest.Dir != w.Dir {
			t.Errorf("%s: newest is %+v", link, newest)
		}
	}
}

func TestStateDirKeepsRepositoriesApart(t *testing.T) {
	config := Config{StateDir: filepath.Join(t.TempDir(), "new"), CacheDir: t.TempDir()}
	one, other := NewStore(t.TempDir(), config), NewStore(t.TempDir(), config)
	if w := write(t, one, Metadata{}); !strings.HasPrefix(w.Dir, config.StateDir) || names(t, one.root) != nil {
		t.Errorf("wrote to %s, and %q in the repository", w.Dir, names(t, one.root))
	}
	if newest, notices := other.Newest("auto", ""); newest != nil || notices != nil {
		t.Errorf("the other repository sees %+v, with notices %q", newest, notices)
	}
}

func TestWritersAtOnce(t *testing.T) {
	root, config := t.TempDir(), Config{CacheDir: t.TempDir()}
	var writing sync.WaitGroup
	for range 8 {
		writing.Go(func() { write(t, NewStore(root, config), Metadata{Saved: true}) })
	}
	writing.Wait()
	all := names(t, filepath.Join(root, ".trailmark", "snapshots"))
	for _, name := range all {
		if s, err := NewStore(root, config).Load(name); name != ".gitignore" && (err != nil || !s.Verified) {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
	if len(all) < 8 {
		t.Errorf("8 writers left %q", all)
	}
}

// fill sets every field under v, so that one which the copy forgets fails the test.
func fill(v reflect.Value, random *rand.Rand, depth int) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, random, depth)
		}
	case kind == reflect.Slice && depth > 0:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), random, depth-1)
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random, depth)
	case kind == reflect.String:
		v.SetString(strings.Repeat("é", random.Intn(200)))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(random.Uint64()))
	case v.CanUint():
		v.SetUint(random.Uint64())
	}
}

func TestCopyKeepsEveryField(t *testing.T) {
	var want struct {
		Data   graph.Data
		Inputs []ir.Input
		Detail graph.Detail
	}
	fill(reflect.ValueOf(&want).Elem(), rand.New(rand.NewSource(1)), 3)
	want.Data.Raises = map[graph.NodeID][]graph.Type{1: {*want.Detail.ReturnType}}
	want.Data.Nodes[1].Describe = func() graph.Detail { return want.Detail }
	var out strings.Builder
	check(t, writeCopy(&out, graph.New(want.Data), want.Inputs))
	data, inputs, err := readCopy([]byte(out.String()))
	check(t, err)
	if got := data.Nodes[1].Describe(); !reflect.DeepEqual(got, want.Detail) {
		t.Errorf("detail is %+v, want %+v", got, want.Detail)
	}
	data.Nodes[1].Describe, want.Data.Nodes[1].Describe = nil, nil
	if !reflect.DeepEqual(data, want.Data) || !slices.Equal(inputs, want.Inputs) {
		t.Errorf("data is %+v, want %+v", data, want.Data)
	}
}

func TestCopyOfAGraphThatEditsHaveShuffled(t *testing.T) {
	many := slices.Repeat([]graph.Edge{{From: 3, To: 0}}, 2*flushAt/edgeSize+1)
	g := graph.Assemble(graph.Parts{
		Nodes: []*graph.Node{{ID: "c"}, nil, {ID: "b"}, {ID: "a"}}, Order: []graph.NodeID{3, 2, 0},
		Shards: []*graph.Shard{
			{Edges: []graph.Edge{{From: 3, To: 2}}, Raises: map[graph.NodeID][]graph.Type{3: {{Name: "A"}}}}, {}, {Edges: many},
			{Edges: []graph.Edge{{From: 2, To: 0}, {From: 0, To: 3}}, Raises: map[graph.NodeID][]graph.Type{0: {{Name: "C"}}}, Declared: map[int]string{1: "by hand"}},
		},
		Entrypoints: []graph.Entrypoint{{Node: 3}}, Sinks: []graph.Sink{{Node: 2}}, Requests: []graph.Request{{Node: 0}},
	}, nil)
	var out strings.Builder
	check(t, writeCopy(&out, g, nil))
	data, _, err := readCopy([]byte(out.String()))
	if check(t, err); !reflect.DeepEqual(data, g.Data()) || many[0].From != 3 {
		t.Error("the copy is not the graph's Data, or the graph was changed")
	}
}
