package index

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for every index below n, on that many workers. A panic in one of them
// is raised again on the caller's goroutine, where it can be recovered.
func Each(n, workers int, do func(worker, i int)) {
	var next atomic.Int64
	var running sync.WaitGroup
	var fault atomic.Pointer[string]
	for worker := range min(workers, n) {
		running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					slog.Error("linking failed", "cause", cause, "stack", string(debug.Stack()))
					fault.Store(new(fmt.Sprint(cause)))
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(worker, i)
			}
		})
	}
	running.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
}

// EachRun is Each for work that is too slight to hand out one index at a time.
func EachRun(n, workers int, do func(i int)) {
	const run = 512
	Each((n+run-1)/run, workers, func(_, at int) {
		for i := at * run; i < min(n, (at+1)*run); i++ {
			do(i)
		}
	})
}
