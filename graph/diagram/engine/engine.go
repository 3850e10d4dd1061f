// Package engine runs the real Mermaid, in process, to validate diagrams and draw them as SVG.
//
// The script is not in the repository. It is embedded by `make engine`, or kept in the
// user's cache by Install; without either, calls fail with ErrMissing, since a verdict is
// never guessed. It is loaded on first use, and can reach neither files nor the network.
//
// The script is Mermaid 13, held to the limits of Mermaid 11 and to its reading of "@"
// in labels. Other syntax that only 13 knows is accepted. Text that parses is still
// invalid if either release is known not to draw it whole: see losses.js.
package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// DefaultTimeout is how long one diagram may take.
const DefaultTimeout = 30 * time.Second

// ErrStopped is the error for a diagram that took too long.
var ErrStopped = errors.New("the Mermaid engine was stopped")

// Engine is one Mermaid VM. It is safe for concurrent use: callers take turns.
type Engine struct {
	script  func() ([]byte, error)
	timeout time.Duration
	turn    chan struct{} // holds a token while vm is in use
	vm      *machine      // nil before the first call, and after a failed one
}

// Shared returns the process's engine, which runs the pinned script.
func Shared() *Engine { return shared() }

var shared = sync.OnceValue(func() *Engine { return New(Script, DefaultTimeout) })

// New returns an engine that gets its script when first used, and asks again until it has one.
func New(script func() ([]byte, error), timeout time.Duration) *Engine {
	return &Engine{script: script, timeout: timeout, turn: make(chan struct{}, 1)}
}

// Validate returns Mermaid's verdict on code. An error means that there is no verdict.
func (e *Engine) Validate(ctx context.Context, code string) (Verdict, error) {
	r, err := e.run(ctx, code, false)
	return r.Verdict, err
}

// SVG draws code. The error for an invalid diagram is an *InvalidError.
func (e *Engine) SVG(ctx context.Context, code string) ([]byte, error) {
	r, err := e.run(ctx, code, true)
	if err == nil {
		err = r.Err()
	}
	if err != nil {
		return nil, err
	}
	return []byte(r.SVG), nil
}

func (e *Engine) run(ctx context.Context, code string, draw bool) (reply, error) {
	code = strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n")
	if problems := checkSize(code); problems != nil {
		return reply{Verdict: Verdict{Errors: problems}}, nil
	}
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return reply{}, ctx.Err()
	}
	if e.vm == nil {
		script, err := e.script()
		if err != nil {
			return reply{}, err
		}
		if e.vm, err = start(script); err != nil {
			return reply{}, fmt.Errorf("starting the Mermaid engine: %w", err)
		}
	}

	ctx, cancel := context.WithTimeoutCause(ctx, e.timeout,
		fmt.Errorf("%w after %v on this diagram; draw fewer nodes and edges, or split it", ErrStopped, e.timeout))
	defer cancel()
	r, err := e.vm.check(ctx, code, draw)
	if err != nil {
		e.vm.close() // it may have stopped half way through changing its own state
		e.vm = nil
	}
	return r, err
}
