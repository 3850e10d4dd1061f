package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// It needs the times at which inodes change, and names that are not UTF-8.
func TestEditsThatHideFromTimesOrEvents(t *testing.T) {
	for _, watch := range []bool{true, false} {
		f := newFixture(t)
		f.config.Watch = watch
		f.define("linked/b.go", "B")
		f.define("caf\xe9/c.go", "C")
		path, alias := filepath.Join(f.root, "a.go"), filepath.Join(t.TempDir(), "alias")
		long := time.Unix(1e9, 0)
		check(t, os.Link(filepath.Join(f.root, "linked/b.go"), alias), os.Chtimes(path, long, long))
		time.Sleep(120 * time.Millisecond) // so that stamps are trusted; the outcome is the same if not
		f.open(f.registry(), Options{})
		s := f.open(f.registry(), Options{})

		if lines, err := f.expect(s.State, "A B C").Lines("caf%E9/c.go"); len(lines) != 2 {
			t.Errorf("source is %q, %v", lines, err)
		}
		check(t, os.WriteFile(alias, []byte("package p\nfunc D() {}"), 0o666))
		f.expect(s.State, "A C D")
		f.define("a.go", "E")
		check(t, os.Chtimes(path, long, long))
		before := f.expect(s.State, "C D E")
		f.define("a.go", "E")
		f.write("notes.txt", "")
		if f.expect(s.State, "C D E") != before {
			t.Error("writes that changed no input gave a new state")
		}
	}
}

// children lists the processes that this one has started.
func children(t *testing.T) (ids []string) {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		ids = append(ids, strings.Fields(string(text))...)
	}
	if lists == nil {
		t.Skip("this kernel does not list a process's children")
	}
	return ids
}

func TestOneWorkerWaitsForEditsWhileASessionIsInUse(t *testing.T) {
	f := newFixture(t)
	f.config.Watch = true
	f.write("b.py", "def B(): pass\n")
	first := f.registry()
	f.open(first, Options{})
	if first.Shutdown(); children(t) != nil {
		t.Fatalf("%v outlive the registry", children(t))
	}

	r := f.registry()
	s := f.open(r, Options{}) // from the snapshot, so nothing is parsed
	for _, name := range []string{"C", "D"} {
		s.workspace.priming.Wait()
		waiting := children(t)
		f.write("b.py", "def "+name+"(): pass\n")
		if f.expect(s.State, "A "+name); len(waiting) != 1 || !slices.Equal(children(t), waiting) {
			t.Errorf("the workers are %v before an edit, and %v after it", waiting, children(t))
		}
		if r.ReleaseUnusedSince(time.Now()); children(t) != nil {
			t.Errorf("%v outlive the use of the session", children(t))
		}
		f.expect(s.State, "A "+name)
	}
}
