package text

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// scratch is what a goroutine uses again for each file.
type scratch struct {
	buf   []byte
	tally words.Tally
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// each does some work for the numbers below a count, on all cores, until any of it fails or panics.
func each(ctx context.Context, count int, work func(i int, room *scratch) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var next atomic.Int64
	var working sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		working.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					slog.Error("panic", "while", "reading text files", "cause", cause, "stack", string(debug.Stack()))
					fail(fmt.Errorf("reading text files hit a fault in trailmark: %v; please report it, with the stack that is in the log", cause))
				}
			}()
			room := scratches.Get().(*scratch)
			defer scratches.Put(room)
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(i, room); err != nil {
					fail(err)
				}
			}
		})
	}
	working.Wait()
	return context.Cause(ctx)
}
