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

// lower returns the outcome of the last of some sources, which go in one batch.
func lower(pool *Pool, sources ...string) (*ir.File, error) {
	var b Batch
	for _, src := range sources {
		b.Add(scripted, "f", []byte(src))
	}
	outcomes, err := pool.Lower(&b)
	if err != nil {
		return nil, err
	}
	return outcomes[len(sources)-1].Facts, outcomes[len(sources)-1].Err
}

func TestOnlyTheGuiltyFileIsBlamed(t *testing.T) {
	pool := newPool(t.Context(), t, 2, patient)
	faults := map[string]error{"panic": ErrCrashed, "arena": ErrOutOfMemory}
	sources := []string{"a", "panic", strings.Repeat("large", 300_000), "print", "", "b", "arena"}
	var calls sync.WaitGroup
	for first := range sources {
		calls.Go(func() {
			var b Batch
			for _, size := range []int{3, 1, 0, 2} {
				for i := first; i < first+size; i++ {
					b.Add(scripted, fmt.Sprint(i), []byte(sources[i%len(sources)]))
				}
				outcomes, err := pool.Lower(&b)
				if err != nil || len(outcomes) != size {
					t.Errorf("%d files gave %d outcomes, and the error %v", size, len(outcomes), err)
				}
				for i, o := range outcomes {
					path, src := fmt.Sprint(first+i), sources[(first+i)%len(sources)]
					if !errors.Is(o.Err, faults[src]) || o.Err == nil && o.Facts.Text != path+":"+src {
						t.Errorf("file %s (%.10s): error %v, want %v and its own facts", path, src, o.Err, faults[src])
					}
					if src == "panic" && !strings.Contains(fmt.Sprint(o.Err), "bad tree") {
						t.Errorf("%v does not give the cause", o.Err)
					}
				}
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
		if _, err := lower(pool, "fine", src); !errors.Is(err, c.want) {
			t.Errorf("%s: error %v, want %v", src, err, c.want)
		}
		pool.limits = patient
		if _, err := lower(pool, "fine"); err != nil {
			t.Errorf("after %s: %v", src, err)
		}
	}
}

func TestCancellationIsNoFaultOfTheFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	pool := newPool(ctx, t, 1, patient)
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := lower(pool, "stall"); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v, want cancellation", err)
	}
}

// The death of the parent closes the worker's stdin.
func TestBusyWorkerExitsWhenStdinEnds(t *testing.T) {
	p, err := start(t.Context(), patient.Memory)
	if err != nil {
		t.Fatal(err)
	}
	var b Batch
	b.Add(scripted, "f", []byte("stall"))
	for range depth {
		if _, err := p.requests.Write(b.request([]*ir.Language{scripted})); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(p.requests.(io.Closer).Close(), p.cmd.Wait()); err != nil {
		t.Fatal(err)
	}
}

func TestWorkerStartsNoWorkers(t *testing.T) {
	t.Setenv(marker, "1")
	if _, err := lower(newPool(t.Context(), t, 1, patient), ""); err == nil || errors.Is(err, ErrCrashed) {
		t.Fatalf("error %v, want a refusal", err)
	}
}
