package session

import (
	"errors"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

func TestReleasedSessionsLoseNothing(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	live := f.open(r, Options{})
	dir, _, err := live.SaveSnapshot(t.Context())
	check(t, err)
	frozen := f.open(r, Options{Snapshot: dir})
	f.define("b.go", "B")

	var graphs []weak.Pointer[graph.Graph]
	note := notes.Annotation{Description: "kept", Source: "manual"}
	for s, functions := range map[*Session]string{live: "A B", frozen: "A"} {
		g := f.expect(s.State, functions).Graph()
		n, err := g.Find("A")
		check(t, err)
		_, err = s.Annotate(g, n, note)
		check(t, err)
		graphs = append(graphs, weak.Make(g), weak.Make(f.expect(s.Opened, "A").Graph()))
	}
	if r.ReleaseUnusedSince(time.Now().Add(-time.Hour)); r.Released() != 0 {
		t.Error("a session in use was released")
	}
	r.ReleaseUnusedSince(time.Now().Add(time.Hour))
	for i, g := range graphs {
		for tries := 0; tries < 200 && g.Value() != nil; tries++ { // the runtime lets go of an ended scan's timers in its own time
			runtime.GC()
			time.Sleep(5 * time.Millisecond)
		}
		if g.Value() != nil {
			t.Errorf("graph %d is still in memory", i)
		}
	}
	if info := live.Info(); info.LastScanAt.IsZero() || len(r.Sessions("")) != 2 {
		t.Errorf("a released session is %+v", info)
	}

	f.define("c.go", "C")
	f.expect(live.Opened, "A")
	f.expect(live.Baseline, "A")
	for s, functions := range map[*Session]string{live: "A B C", frozen: "A"} {
		if state := f.expect(s.State, functions); len(state.notes.Notes) != 1 || state.notes.Notes[0].Annotation != note {
			t.Errorf("the notes of %s are %+v", functions, state.notes.Notes)
		}
	}
	f.define("d.go", "D")
	f.expect(live.State, "A B C D")

	r.CloseUnusedSince(time.Now().Add(time.Hour))
	if _, err := r.Get("", ""); !errors.Is(err, ErrNoSession) {
		t.Errorf("after closing the abandoned: %v", err)
	}
}
