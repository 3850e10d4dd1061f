package session

import (
	"os"
	"path/filepath"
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
