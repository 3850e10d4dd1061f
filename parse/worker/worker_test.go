package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// scripted does what its source says, or else echoes its input as the facts' text.
var scripted = &ir.Language{Lower: func(path string, src []byte) *ir.File {
	switch string(src) {
	case "panic":
		panic("bad tree")
	case "arena":
		os.Exit(syntax.ExitOutOfMemory)
	case "recurse":
		debug.SetMaxStack(1 << 20)
		var deeper func(int) int
		deeper = func(n int) int { return deeper(n+1) + 1 }
		deeper(0)
	case "print":
		fmt.Println("stray")
	case "stall":
		time.Sleep(time.Hour)
	case "grow":
		var held []string
		for range 512 {
			held = append(held, strings.Repeat("x", 1<<20))
		}
		time.Sleep(time.Hour)
		return &ir.File{Text: held[0]}
	}
	return &ir.File{Text: path + ":" + string(src)}
}}

var patient = Limits{Time: time.Minute, Memory: 256 << 20}

func TestMain(m *testing.M) {
	Serve([]*ir.Language{scripted})
	os.Exit(m.Run())
}

func newPool(ctx context.Context, t *testing.T, size int, limits Limits) *Pool {
	pool := NewPool(ctx, []*ir.Language{scripted}, size, limits)
	t.Cleanup(pool.Close)
	return pool
}

func TestOnlyTheGuiltyFileIsBlamed(t *testing.T) {
	pool := newPool(t.Context(), t, 2, patient)
	faults := map[string]error{"panic": ErrCrashed, "arena": ErrOutOfMemory}
	sources := []string{"a", "panic", strings.Repeat("large", 100_000), "print", "", "arena", "b"}
	var calls sync.WaitGroup
	for i := range 4 * len(sources) {
		calls.Go(func() {
			path, src := fmt.Sprint(i), sources[i%len(sources)]
			facts, err := pool.Lower(scripted, path, []byte(src))
			if !errors.Is(err, faults[src]) || err == nil && facts.Text != path+":"+src {
				t.Errorf("file %d (%.10s): error %v, want %v and its own facts", i, src, err, faults[src])
			}
			if src == "panic" && !strings.Contains(fmt.Sprint(err), "bad tree") {
				t.Errorf("%v does not give the cause", err)
			}
		})
	}
	calls.Wait()
}

func TestLimits(t *testing.T) {
	for src, c := range map[string]struct {
		limits Limits
		want   error
	}{
		"stall":   {Limits{Time: 50 * time.Millisecond, Memory: patient.Memory}, ErrTimedOut},
		"recurse": {patient, ErrTooDeep},
		"grow":    {patient, ErrOutOfMemory},
	} {
		pool := newPool(t.Context(), t, 1, c.limits)
		if _, err := pool.Lower(scripted, "f", []byte(src)); !errors.Is(err, c.want) {
			t.Errorf("%s: error %v, want %v", src, err, c.want)
		}
		pool.limits = patient
		if _, err := pool.Lower(scripted, "f", []byte("fine")); err != nil {
			t.Errorf("after %s: %v", src, err)
		}
	}
}

func TestCancellationIsNoFaultOfTheFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	pool := newPool(ctx, t, 1, patient)
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := pool.Lower(scripted, "f", []byte("stall")); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v, want cancellation", err)
	}
}

// The death of the parent closes the worker's stdin.
func TestBusyWorkerExitsWhenStdinEnds(t *testing.T) {
	p, err := start(t.Context(), patient.Memory)
	if err != nil {
		t.Fatal(err)
	}
	for range depth {
		if err := (request{src: []byte("stall")}).send(p.requests); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(p.requests.(io.Closer).Close(), p.cmd.Wait()); err != nil {
		t.Fatal(err)
	}
}

func TestWorkerStartsNoWorkers(t *testing.T) {
	t.Setenv(marker, "1")
	if _, err := newPool(t.Context(), t, 1, patient).Lower(scripted, "f", nil); err == nil || errors.Is(err, ErrCrashed) {
		t.Fatalf("error %v, want a refusal", err)
	}
}
