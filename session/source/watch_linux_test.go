package source

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// alone gives a test a notifier of its own.
func alone(t *testing.T) *notifier {
	shared := notifications
	t.Cleanup(func() { notifications = shared })
	notifications = new(notifier)
	return notifications
}

// locked returns what is read with the notifier's lock.
func locked[T any](n *notifier, read func() T) T {
	n.mu.Lock()
	defer n.mu.Unlock()
	return read()
}

func (n *notifier) watchCount() int { return locked(n, func() int { return len(n.watchers) }) }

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

func TestAnIndexThatTracksTheSamePathsCausesNoFullWalk(t *testing.T) {
	dir := shell(t, "", "git init -q; mkdir a; touch a/x.go a/y.go a/z.go; echo '[yz].go' >.gitignore; git add -f a/y.go; commit")
	w := newWalker(t, dir)
	for w.expect(t, "a/x.go a/y.go"); w.changes == nil; w.expect(t, "a/x.go a/y.go") {
		time.Sleep(50 * time.Millisecond) // until the stamps of git's other files can be trusted
	}
	for _, step := range []struct {
		script, want string
		everything   bool
	}{
		{"echo 1 >a/x.go; git status", "a/x.go a/y.go", false},
		{"commit", "a/x.go a/y.go", false},
		{"git add -f a/z.go", "a/x.go a/y.go a/z.go", true},
		{"git rm -q --cached a/y.go", "a/x.go a/z.go", true},
	} {
		shell(t, dir, step.script)
		if w.expect(t, step.want); (w.changes == nil) != step.everything {
			t.Errorf("after %s, changes are %+v", step.script, w.changes)
		}
	}
}

func TestAnIndexThatChangesDuringAScanCausesAFullWalk(t *testing.T) {
	dir := shell(t, "", "git init -q; touch x.go y.go; git add x.go")
	g := newGitFiles(anywhere)
	r := repository{top: dir, own: filepath.Join(dir, ".git"), common: filepath.Join(dir, ".git")}
	g.index(r)
	shell(t, dir, "git add y.go")
	g.index(r)
	maps.DeleteFunc(g.probes, func(at probed, _ probe) bool { return filepath.Base(at.path) != "index" })
	if !g.changed() {
		t.Error("what was read from the first index is taken to hold")
	}
}

func TestMovedFoldersStayWatched(t *testing.T) {
	for _, limit := range []int{100, 2, 1} {
		n := alone(t)
		w, dir := watched(t)
		for wd := range w.watcher.watches {
			w.watcher.remove(wd)
		}
		n.limit, w.identity = limit, nil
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
		if n.watchCount() > limit {
			t.Errorf("%d watches, over the limit of %d", n.watchCount(), limit)
		}
	}
}

// stir makes that many events in a watched tree.
func stir(t *testing.T, dir string, events int) {
	for i := range events { // equal events in a row would be merged
		if err := os.Chmod(filepath.Join(dir, []string{"a/deep/x.go", "b/y.go"}[i%2]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEventsThatTheKernelLostCauseAFullWalkOfEveryRoot(t *testing.T) {
	n := alone(t)
	busy, busyDir := watched(t)
	quiet, quietDir := watched(t)
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	capacity, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil {
		t.Fatal(err)
	}
	locked(n, func() string { // so that nothing empties the queue
		stir(t, busyDir, capacity+1)
		return shell(t, busyDir, "touch new.go "+quietDir+"/new.go")
	})
	busy.expect(t, "a/deep/x.go b/y.go new.go")
	quiet.expect(t, "a/deep/x.go b/y.go new.go")
}

func TestABusyRootCostsAnotherNothing(t *testing.T) {
	n := alone(t)
	busy, dir := watched(t)
	quiet, _ := watched(t)
	for range 3 * inboxCapacity / 1024 {
		stir(t, dir, 1024)
		if quiet.expect(t, "a/deep/x.go b/y.go"); !quiet.changes.None() {
			t.Fatalf("with no edit, changes are %+v", quiet.changes)
		}
		if held := locked(n, func() int { return len(busy.watcher.inbox.events) }); held > inboxCapacity {
			t.Fatalf("%d events are held", held)
		}
	}
	for deadline := time.Now().Add(time.Minute); n.watchCount() > len(quiet.watcher.watches); stir(t, dir, 2) {
		if time.Now().After(deadline) {
			t.Fatal("the busy root keeps its watches")
		}
	}
	shell(t, dir, "touch new.go")
	busy.expect(t, "a/deep/x.go b/y.go new.go")
	shell(t, dir, "touch b/z.go")
	if busy.expect(t, "a/deep/x.go b/y.go b/z.go new.go"); busy.changes == nil {
		t.Error("the root that was busy is not watched again")
	}
}

func TestRootsThatOverlapShareWatches(t *testing.T) {
	n := alone(t)
	outer, dir := watched(t)
	twin, inner := newWalker(t, dir), newWalker(t, filepath.Join(dir, "a"))
	twin.expect(t, "a/deep/x.go b/y.go")
	inner.expect(t, "deep/x.go")
	if n.watchCount() != 4 {
		t.Errorf("%d watches of four folders", n.watchCount())
	}
	shell(t, dir, "touch a/deep/1.go")
	outer.expect(t, "a/deep/1.go a/deep/x.go b/y.go")
	inner.expect(t, "deep/1.go deep/x.go")
	shell(t, dir, "touch a/deep/2.go")
	outer.Close()
	twin.expect(t, "a/deep/1.go a/deep/2.go a/deep/x.go b/y.go")

	// To one the folder has moved, and to the other it has left.
	shell(t, dir, "mv a/deep b/deep")
	twin.expect(t, "b/deep/1.go b/deep/2.go b/deep/x.go b/y.go")
	inner.expect(t, "")
	shell(t, dir, "rm b/deep/[12].go")
	twin.expect(t, "b/deep/x.go b/y.go")

	twin.Close()
	shell(t, dir, "touch a/3.go")
	if inner.expect(t, "3.go"); inner.changes == nil || n.watchCount() != 1 {
		t.Errorf("the last root has the changes %+v, and %d watches", inner.changes, n.watchCount())
	}
	if inner.Close(); n.file != nil {
		t.Error("the instance outlives the last root")
	}
	again, dir := watched(t)
	shell(t, dir, "touch new.go")
	again.expect(t, "a/deep/x.go b/y.go new.go")
}

func TestManyRootsAskAtOnceThroughOneInstance(t *testing.T) {
	instances := func() (count int) {
		descriptors, _ := filepath.Glob("/proc/self/fd/*")
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(descriptor); target == "anon_inode:inotify" {
				count++
			}
		}
		return count
	}
	before, top := instances(), shell(t, "", "mkdir 0 1 2 3 4 5 6 7")
	alone(t)
	var asking sync.WaitGroup
	for i := range 8 {
		dir := filepath.Join(top, strconv.Itoa(i))
		w := newWalker(t, dir)
		asking.Go(func() {
			for step := range 50 {
				name := strconv.Itoa(step) + ".go"
				passing := NewFolder(top, anywhere, true)
				err := passing.Scan(true, func(fsys walk.GitFS, _ *walk.Changes) error {
					_, err := walk.Walk(t.Context(), fsys, goFiles, nil, nil)
					return err
				})
				_ = os.Remove(filepath.Join(dir, strconv.Itoa(step-1)+".go"))
				if err := errors.Join(err, os.WriteFile(filepath.Join(dir, name), nil, 0o666)); err != nil {
					t.Error(err)
				}
				passing.Close()
				w.expect(t, name)
			}
		})
	}
	if asking.Wait(); instances() != before+1 {
		t.Errorf("%d instances, from %d", instances(), before)
	}
}

func TestAFailedScanLosesNoEvents(t *testing.T) {
	w, dir := watched(t)
	shell(t, dir, "touch b/new.go")
	if w.Scan(false, func(walk.GitFS, *walk.Changes) error { return errors.New("cancelled") }) == nil {
		t.Fatal("the error was dropped")
	}
	w.expect(t, "a/deep/x.go b/new.go b/y.go")
}
