package session

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/trailmark-mcp/trailmark/parse"
)

// Progress says how far a scan has come.
type Progress = parse.Progress

// Saving is the phase after those of a scan, in which the snapshot is written.
const Saving parse.Phase = "saving"

// ScanningError says that a call's deadline passed while its scan goes on.
type ScanningError struct {
	Root     string
	Progress Progress
}

func (e *ScanningError) Error() string {
	return fmt.Sprintf("still scanning %s (%s); the scan goes on, so ask again shortly", e.Root, e.Progress)
}

type progressKey struct{}

// WithProgress returns a context under which a call that waits for a scan reports
// on it, at most ten times a second. The reports come from the caller's goroutine,
// so none comes after the call returns.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// meter holds the progress of the scan of a root.
type meter struct{ latest atomic.Pointer[Progress] }

func (m *meter) set(p Progress) { m.latest.Store(&p) }

func (m *meter) get() Progress {
	if p := m.latest.Load(); p != nil {
		return *p
	}
	return Progress{Phase: parse.Walking}
}

// await receives from ready, and meanwhile reports progress to the caller.
func (m *meter) await(ctx context.Context, root string, ready <-chan struct{}) error {
	select {
	case <-ready:
		return nil
	default:
	}
	var ticks <-chan time.Time
	report, _ := ctx.Value(progressKey{}).(func(Progress))
	if report != nil {
		ticks = time.Tick(100 * time.Millisecond)
	}
	for {
		select {
		case <-ready:
			return nil
		case <-ticks:
			report(m.get())
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return &ScanningError{Root: root, Progress: m.get()}
			}
			return ctx.Err()
		}
	}
}
