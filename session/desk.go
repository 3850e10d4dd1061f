package session

import (
	"context"
	"errors"

	"github.com/trailmark-mcp/trailmark/parse"
)

// desk guards something that is costly to work out, and is kept for later calls.
type desk struct {
	meter
	turn chan struct{}   // holds a token while nobody works
	life context.Context // ends the work that no call waits for
}

func newDesk(life context.Context, phase parse.Phase) *desk {
	d := &desk{turn: make(chan struct{}, 1), life: life}
	d.set(Progress{Phase: phase})
	d.release()
	return d
}

func (d *desk) release() { d.turn <- struct{}{} }

// atDesk does some work with a desk's turn. As a scan does, it stops when ctx is cancelled. After a deadline it goes on
// until the desk's life ends: or else work that takes longer than one call may wait would never be done.
func atDesk[T any](ctx context.Context, d *desk, root string, work func(context.Context) (T, error)) (none T, _ error) {
	if err := d.await(ctx, root, d.turn); err != nil {
		return none, err
	}
	working, stop := context.WithCancel(context.Background())
	done := make(chan struct{})
	var result T
	var failure error
	go func() {
		defer close(done)
		defer stop()
		defer d.release()
		failure = guarded(root, func() (err error) {
			result, err = work(working)
			return err
		})
	}()
	if err := d.await(ctx, root, done); errors.Is(err, context.Canceled) {
		stop()
		return none, err
	} else if err != nil {
		forget := context.AfterFunc(d.life, stop)
		context.AfterFunc(working, func() { forget() })
		return none, err
	}
	return result, failure
}
