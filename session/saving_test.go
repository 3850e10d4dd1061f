package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

// openStalled returns a session whose snapshot cannot be written until resume is called.
func (f *fixture) openStalled(r *Registry) (s *Session, resume func()) {
	s = f.open(r, Options{Save: true})
	w, stalled := s.workspace, make(chan struct{})
	<-w.turn
	defer w.release()
	check(f.T, os.RemoveAll(s.Info().LastSnapshotPath))
	state := *s.opening.state
	state.configured = func() *notes.Overlay {
		<-stalled
		return s.opening.state.configured()
	}
	planned, err := w.saveLater(&state, snapshot.Metadata{})
	check(f.T, err)
	w.storedName, s.opening.snapshotDir, s.opening.saving = planned.Name, planned.Dir, w.saving
	return s, func() { close(stalled) }
}

func TestOpeningDoesNotWaitForItsSnapshot(t *testing.T) {
	f := newFixture(t)
	f.config.Watch = false
	r := f.registry()
	s, err := r.Open(t.Context(), "", Options{Path: f.root})
	check(t, err)
	planned := s.Info().LastSnapshotPath
	if s.opening.saving == nil {
		t.Error("the snapshot was written before the answer")
	}
	r.Shutdown()
	if info := f.open(f.registry(), Options{}).Info(); !info.LoadedFromSnapshot || info.LastSnapshotPath != planned {
		t.Errorf("after a shutdown, opening gives %+v, want %s", info, planned)
	}
}

func TestWhileASnapshotIsWritten(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	first, resume := f.openStalled(r)
	planned := first.Info().LastSnapshotPath
	f.define("a.go", "B")
	f.expect(first.State, "B")
	second, err := r.Open(t.Context(), "", Options{Path: f.root})
	check(t, err)
	f.expect(second.Baseline, "A")
	if info := second.Info(); !first.Info().SnapshotPending || !info.SnapshotPending || info.LastSnapshotPath != planned || f.snapshots() != 0 {
		t.Errorf("the second session is %+v, with %d snapshots", info, f.snapshots())
	}

	other := f.registry()
	frozen := make(chan *Session)
	go func() {
		s, err := other.Open(t.Context(), "", Options{Path: f.root, Snapshot: filepath.Base(planned)})
		if err != nil {
			t.Error(err)
		}
		frozen <- s
	}()
	for !t.Failed() && (len(other.all()) == 0 || other.all()[0].workspace.get().Phase != Saving) {
		f.expect(first.State, "B")
	}
	resume()
	if s := <-frozen; s != nil {
		f.expect(s.State, "A")
	}
	check(t, second.AwaitSnapshot(t.Context()))
	if info := first.Info(); info.SnapshotPending || info.LastSnapshotPath != planned || info.SnapshotFaults != nil || f.snapshots() != 1 {
		t.Errorf("the first session is %+v, with %d snapshots", info, f.snapshots())
	}
}

func TestALateFaultOfASnapshotIsTold(t *testing.T) {
	for _, cacheToo := range []bool{false, true} {
		f, reports := newFixture(t), make(chan string, 2)
		f.config.Report = func(notice string) { reports <- notice }
		s, resume := f.openStalled(f.registry())
		check(t, os.RemoveAll(filepath.Join(f.root, ".trailmark")))
		want := "instead"
		if cacheToo {
			want = "no snapshot was saved"
			check(t, os.WriteFile(filepath.Join(f.config.CacheDir, "state"), nil, 0o600))
		}
		resume()
		report, news, info := <-reports, s.SnapshotNews(), s.Info()
		if !strings.Contains(report, want) || len(news) != 1 || news[0] != report || s.SnapshotNews() != nil || len(info.SnapshotFaults) != 1 {
			t.Errorf("reported %q and told %q, want %q once", report, news, want)
		}
		if _, err := os.Stat(filepath.Join(info.LastSnapshotPath, "graph.json")); cacheToo != (info.LastSnapshotPath == "") || cacheToo == (err == nil) {
			t.Errorf("the path is %q: %v", info.LastSnapshotPath, err)
		}
	}
}

func TestTheFactCacheFollowsTheWorkTree(t *testing.T) {
	f := newFixture(t)
	// The facts of the built-in declarations stay, and what is stale must be a good share beside them.
	bulk := "\nfunc _() {" + strings.Repeat("x();", 5000) + "}\n"
	f.write("gone.go", "package p\nfunc leftBehind() {}"+bulk)
	f.git("init", "-q")
	f.git("add", "a.go")
	f.git("commit", "-qm", "x")
	r := f.registry()
	s := f.open(r, Options{})
	check(t, os.Remove(filepath.Join(f.root, "gone.go")))
	for _, name := range []string{"SecondVersion", "ThirdVersion", "LastVersion"} {
		f.write("a.go", "package p\nfunc "+name+"() {}"+bulk)
		_, err := s.State(t.Context())
		check(t, err)
	}
	f.expect(f.open(r, Options{Ref: "HEAD"}).State, "A")
	r.Shutdown()

	packs, err := filepath.Glob(filepath.Join(f.config.CacheDir, "repositories", "*", "*.facts"))
	check(t, err)
	var cached []byte
	for _, pack := range packs {
		content, err := os.ReadFile(pack)
		check(t, err)
		cached = append(cached, content...)
	}
	for name, want := range map[string]bool{"SecondVersion": false, "ThirdVersion": false, "LastVersion": true, "leftBehind": false} {
		if strings.Contains(string(cached), name) != want {
			t.Errorf("is %s cached? Want %t", name, want)
		}
	}
}
