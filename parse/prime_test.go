package parse

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/parse/worker"
)

// edit writes a file, or with no text removes it, and returns the options of the next scan.
func edit(fsys fstest.MapFS, name, text string) Options {
	if fsys[name] = (&fstest.MapFile{Data: []byte(text)}); text == "" {
		delete(fsys, name)
	}
	changes := new(walk.Changes)
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) { // a folder here comes and goes with its files
		changes.Folder(dir)
	}
	if changes.None() {
		changes.Folder(".")
	}
	return Options{Changes: changes}
}

func reopened(t *testing.T, fsys fstest.MapFS) *Result {
	first := mustScan(t, fsys, Options{}, nil)
	return mustScan(t, fsys, Options{}, Restore(auto, first.Graph, first.Inputs()))
}

func TestPrimingLeavesAnEditOnlyItsOwnFile(t *testing.T) {
	fsys := tree("a/a.here", function("A"), "b/b.here", function("B"), "b/c.here", function("C"))
	r := reopened(t, fsys)
	r.Prime(t.Context(), fsys, Options{})
	if same := mustScan(t, fsys, edit(fsys, "b/notes.txt", "x"), r); !same.SameGraph(r) {
		t.Error("a change to no input gave a new graph")
	}

	// Neither an edit that is cancelled nor a scan of other files spends that work.
	options := edit(fsys, "b/b.here", function("D"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelling := options
	cancelling.Progress = func(p Progress) {
		if p.Phase == Parsing {
			cancel()
		}
	}
	if _, err := Scan(ctx, fsys, cancelling, r); err == nil {
		t.Fatal("the scan was not cancelled")
	}
	mustScan(t, tree("z.go", function("Z")), Options{}, r)

	lowered.Store(0)
	edited := mustScan(t, fsys, options, r)
	if lowered.Load() != 1 || outline(edited) != "A, C, D" || r.find("a/a.here").facts != nil {
		t.Errorf("lowered %d files and got %s, or changed the previous result", lowered.Load(), outline(edited))
	}
	if edited.Replaces(r); r.donor.result.Load() != nil {
		t.Error("what was primed outlives its use")
	}
}

// heldCache has nothing, and says so only once it is let go.
type heldCache struct {
	mapCache
	entered, letGo chan struct{}
}

func (c heldCache) Load(keys []ir.FileKey) []*ir.File {
	close(c.entered)
	<-c.letGo
	return make([]*ir.File, len(keys))
}

func TestAnEditIsParsedWhilePrimingRuns(t *testing.T) {
	fsys := tree("a/a.here", function("A"), "b/b.here", function("B"))
	r, cache := reopened(t, fsys), heldCache{mapCache{}, make(chan struct{}), make(chan struct{})}
	var priming sync.WaitGroup
	defer priming.Wait()
	priming.Go(func() { r.Prime(t.Context(), fsys, Options{Cache: cache}) })
	<-cache.entered
	options := edit(fsys, "b/b.here", function("C"))
	options.Progress = func(p Progress) {
		if p.Phase == Parsing {
			close(cache.letGo)
		}
	}
	if edited := mustScan(t, fsys, options, r); outline(edited) != "A, C" || edited.find("a/a.here") != r.donor.result.Load().find("a/a.here") {
		t.Errorf("got %s, or not from the primed facts", outline(edited))
	}
}

func TestPrimingWarmsAWorkerThatIsKept(t *testing.T) {
	fsys := tree("a.apart", function("A"), "b.go", function("B"))
	r := mustScan(t, fsys, Options{}, nil)
	defer KeepWorker()()
	if r.Prime(t.Context(), fsys, Options{}); worker.WouldWarm("a.apart") || !worker.WouldWarm("b.go") {
		t.Error("the worker has not parsed just the files that need one")
	}
}

func TestRandomEditsOfManifestsAndCodeGiveTheInputsOfAFreshScan(t *testing.T) {
	names := []string{"p/tsconfig.json", "p/base.cfg", "q/base.cfg", "q/tool", "p/a.go", "q/b.go"}
	texts := map[string][]string{
		".json": {"", "{}", `{"extends": "./base.cfg"}`, `{"extends": "../q/tool"}`},
		".cfg":  {"", "{}", `{"extends": "../q/base.cfg"}`, `{"extends": "../q/tool"}`},
		"":      {"", "{}", `{"extends": "./base.cfg"}`, "#!/usr/bin/perl\n"},
		".go":   {"", function("A"), function("B")},
	}
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		fsys := tree("p/main.go", function("P"), "q/main.go", function("Q"))
		r := mustScan(t, fsys, Options{}, nil)
		var history []string
		for range 40 {
			if random.IntN(8) == 0 {
				if r = reopened(t, fsys); random.IntN(2) == 0 {
					r.Prime(t.Context(), fsys, Options{})
				}
			}
			name := names[random.IntN(len(names))]
			text := texts[path.Ext(name)][random.IntN(len(texts[path.Ext(name)]))]
			r, history = mustScan(t, fsys, edit(fsys, name, text), r), append(history, fmt.Sprint(name, " ", text))
			fresh := mustScan(t, fsys, Options{}, nil)
			if !reflect.DeepEqual(r.Inputs(), fresh.Inputs()) || outline(r) != outline(fresh) || !slices.Equal(r.Graph.Files(), fresh.Graph.Files()) {
				t.Fatalf("after %q:\n got %s, %v\nwant %s, %v", history, outline(r), r.Inputs(), outline(fresh), fresh.Inputs())
			}
		}
	}
}
