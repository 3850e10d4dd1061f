package parse

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
)

var errFault = errors.New("a fault in trailmark")

// contained turns a panic of work into an errFault, and logs its stack. No caller could
// recover from one on a goroutine of ours.
func contained(doing string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "while", doing, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s hit %w: %v", doing, errFault, cause)
		}
	}()
	return work()
}

// spare takes work for a goroutine that has finished some, and whose stack has grown already.
var spare = make(chan func())

// inBackground is the go statement, on a spare goroutine if one is waiting.
func inBackground(work func()) {
	select {
	case spare <- work:
	default:
		go func() {
			for {
				work()
				select {
				case work = <-spare:
				case <-time.After(50 * time.Millisecond):
					return
				}
			}
		}()
	}
}

// abandonable returns what work does, or the context's error as soon as that ends. Work
// that cannot be stopped then runs out by itself, so it must change nothing that is shared.
func abandonable[T any](ctx context.Context, doing string, work func() (T, error)) (value T, err error) {
	if err := ctx.Err(); err != nil {
		return value, err
	}
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	inBackground(func() {
		var o outcome
		o.err = contained(doing, func() (err error) {
			o.value, err = work()
			return err
		})
		done <- o
	})
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}
