package source

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// watched returns a walker of a new tree, all of whose folders give events.
func watched(t *testing.T) (*walker, string) {
	dir := shell(t, "", "mkdir -p a/deep b; touch a/deep/x.go b/y.go")
	w := newWalker(t, dir)
	w.expect(t, "a/deep/x.go b/y.go")
	if w.watcher == nil || len(w.watcher.watches) == 0 {
		t.Fatal("the temporary folder gives no events; set TMPDIR to a local file system")
	}
	return w, dir
}

func TestEventsNarrowTheWalk(t *testing.T) {
	w, dir := watched(t)
	if w.expect(t, "a/deep/x.go b/y.go"); !w.changes.None() {
		t.Errorf("with no edit, changes are %+v", w.changes)
	}
	shell(t, dir, "echo 1 >a/deep/x.go")
	var want walk.Changes
	want.Folder("a/deep")
	if w.expect(t, "a/deep/x.go b/y.go"); !reflect.DeepEqual(w.changes, &want) {
		t.Errorf("after one edit, changes are %+v", w.changes)
	}
}

func TestMovedFoldersStayWatched(t *testing.T) {
	for _, limit := range []int{100, 2, 1} {
		w, dir := watched(t)
		for wd := range w.watcher.watches {
			w.watcher.remove(wd)
		}
		w.watcher.limit, w.identity = limit, nil
		w.expect(t, "a/deep/x.go b/y.go")
		for _, step := range [][2]string{
			{"mv a c; mv b a; mv c b", "a/y.go b/deep/x.go"},
			{"touch b/deep/z.go", "a/y.go b/deep/x.go b/deep/z.go"},
			{"rm -r b; mkdir -p b/deep", "a/y.go"},
			{"touch b/deep/w.go", "a/y.go b/deep/w.go"},
		} {
			shell(t, dir, step[0])
			w.expect(t, step[1])
		}
		if len(w.watcher.watches) > limit {
			t.Errorf("%d watches, over the limit of %d", len(w.watcher.watches), limit)
		}
	}
}

func TestLostEventsCauseAFullWalk(t *testing.T) {
	w, dir := watched(t)
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	capacity, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil {
		t.Fatal(err)
	}
	for i := range capacity + 1 { // equal events in a row would be merged
		if err := os.Chmod(filepath.Join(dir, []string{"a/deep/x.go", "b/y.go"}[i%2]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	shell(t, dir, "touch new.go")
	w.expect(t, "a/deep/x.go b/y.go new.go")
}

func TestAFailedScanLosesNoEvents(t *testing.T) {
	w, dir := watched(t)
	shell(t, dir, "touch b/new.go")
	if w.Scan(false, func(walk.GitFS, *walk.Changes) error { return errors.New("cancelled") }) == nil {
		t.Fatal("the error was dropped")
	}
	w.expect(t, "a/deep/x.go b/new.go b/y.go")
}
