package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// onFakeClock runs a test on a fake clock, so a wait is exact and takes no time.
func onFakeClock(t *testing.T, test func(*testing.T)) {
	// The reader of file events must start outside, since the clock stands while it waits.
	defer NewFolder(t.TempDir(), anywhere, true).Close()
	synctest.Test(t, test)
}

// plant makes one of git's signs, as of some time from now.
func plant(t *testing.T, path string, offset time.Duration) {
	t.Helper()
	if err := os.WriteFile(path, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(offset)); err != nil {
		t.Fatal(err)
	}
}

func TestAScanWaitsForACheckout(t *testing.T) {
	dir := shell(t, "", "git init -q; touch old.go; commit")
	onFakeClock(t, func(t *testing.T) {
		w, lock := newWalker(t, dir), filepath.Join(dir, ".git", "index.lock")
		w.expect(t, "old.go")
		plant(t, lock, 0)
		plant(t, filepath.Join(dir, "half.go"), 0)
		time.AfterFunc(time.Second, func() {
			_ = os.Rename(filepath.Join(dir, "old.go"), filepath.Join(dir, "new.go"))
			_ = os.Remove(lock)
		})
		if w.expect(t, "half.go new.go"); w.Unsettled() != "" {
			t.Errorf("after the checkout: %s", w.Unsettled())
		}
	})
}

func TestASignThatStaysIsToldAndWaitedForOnce(t *testing.T) {
	for _, c := range []struct {
		sign, told string
		offset     time.Duration
		wait       time.Duration
	}{
		{".git/index.lock", "index.lock", 0, gitPatience},
		{".git/index.lock", "index.lock", -time.Hour, 0},
		{".git/index.lock", "index.lock", time.Hour, gitPatience},
		{"inner/.git/index.lock", "inner", -time.Hour, 0},
		{".git/rebase-merge", "a rebase", 0, stepPause},
	} {
		dir := shell(t, "", "git init -q; git init -q inner; touch a.go")
		onFakeClock(t, func(t *testing.T) {
			w := newWalker(t, dir)
			plant(t, filepath.Join(dir, c.sign), c.offset)
			for _, want := range []time.Duration{c.wait, 0} {
				start := time.Now()
				w.expect(t, "a.go")
				if waited := time.Since(start); waited < want || waited > want+2*gitPoll || !strings.Contains(w.Unsettled(), c.told) {
					t.Errorf("%+v: waited %v, want %v; told %q", c, waited, want, w.Unsettled())
				}
			}
			_ = os.Remove(filepath.Join(dir, c.sign))
			if w.expect(t, "a.go"); w.Unsettled() != "" {
				t.Errorf("%+v: once it is gone: %s", c, w.Unsettled())
			}
		})
	}
}

func TestAScanThatACheckoutOverlapsIsRepeated(t *testing.T) {
	dir := shell(t, "", "git init -q -b one; touch a.go; commit; git checkout -qb two; git mv a.go b.go; commit")
	f := NewFolder(dir, anywhere, true)
	defer f.Close()
	for checkouts, wantScans := range []int{1, 2, 2} {
		scans := 0
		err := f.Scan(true, func(files walk.GitFS, _ *walk.Changes) error {
			_, err := walk.Walk(t.Context(), files, goFiles, nil, nil)
			if scans++; scans <= checkouts {
				shell(t, dir, "git checkout -q -")
			}
			return err
		})
		if told := f.Unsettled() != ""; err != nil || scans != wantScans || told != (checkouts == 2) {
			t.Errorf("%d checkouts: %d scans, told %q, error %v", checkouts, scans, f.Unsettled(), err)
		}
	}
}

func TestACommitHookDoesNotWaitForItsOwnGit(t *testing.T) {
	dir := shell(t, "", "git init -q; touch a.go .git/index.lock")
	t.Setenv("GIT_INDEX_FILE", filepath.Join(dir, ".git", "index.lock"))
	w := newWalker(t, dir)
	if w.expect(t, "a.go"); w.Unsettled() != "" {
		t.Error(w.Unsettled())
	}
}
