package worker

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

// serveOnce lowers a source in a pool of its own, whose context then ends. It returns the worker that did.
func serveOnce(t *testing.T, src string) *hired {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pool := newPool(ctx, t, 1, patient)
	if facts, err := lower(pool, src); err != nil || facts.Text != "f:"+src {
		t.Fatalf("error %v", err)
	}
	defer pool.Close()
	return pool.seats[0].worker
}

func TestAWorkerIsKeptForAsLongAsAnyoneWantsOne(t *testing.T) {
	if w := serveOnce(t, "a"); !w.dead.Load() || WouldWarm("f") {
		t.Error("a worker is kept unasked")
	}
	first, second := Keep(), Keep()
	defer second()
	if !WouldWarm("f") {
		t.Error("a worker is warm before there is one")
	}
	w := serveOnce(t, "a")
	first()
	first()
	if serveOnce(t, "b") != w || WouldWarm("g") || !WouldWarm("f.x") {
		t.Error("the next pool has another worker, or what it has parsed is not known")
	}
	if second(); !w.dead.Load() {
		t.Error("the worker outlives those who wanted it")
	}
}

func TestAKeptWorkerThatDiedCostsNoFile(t *testing.T) {
	defer Keep()()
	w := serveOnce(t, "a")
	w.kill()
	if serveOnce(t, "b") == w {
		t.Error("the worker lives")
	}
	if _, err := lower(newPool(t.Context(), t, 1, patient), "panic"); !errors.Is(err, ErrCrashed) {
		t.Errorf("a file that crashes every worker gives %v", err)
	}
}

func TestAKeptWorkerEndsWithItsPoolsContextOrAfterALargeFile(t *testing.T) {
	defer Keep()()
	w := serveOnce(t, "a")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	pool := newPool(ctx, t, 1, patient)
	if _, err := lower(pool, "stall"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error %v", err)
	}
	if pool.Close(); !w.dead.Load() || !serveOnce(t, strings.Repeat("x", maxKeptRequest+1)).dead.Load() {
		t.Error("the worker is kept")
	}
}
