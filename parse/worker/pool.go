package worker

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// The ways in which a file can cost its worker.
var (
	ErrCrashed     = errors.New("the parser crashed")
	ErrTimedOut    = errors.New("the parser ran out of time")
	ErrOutOfMemory = errors.New("the parser ran out of memory")
	ErrTooDeep     = errors.New("the parser ran out of stack")
)

// Limits bound the work on one file.
type Limits struct {
	Time, TimePerMiB time.Duration // by the wall clock, from when its turn comes
	Memory           uint64        // of the whole worker, in bytes
}

// depth is how many requests a worker may have: one in hand, and the next.
const depth = 2

// Pool is a set of workers, each started when first needed. The one that is kept, if any, comes first.
type Pool struct {
	ctx       context.Context
	languages []*ir.Language
	limits    Limits
	seats     []seat
	free      chan *seat   // holds each seat depth times
	started   atomic.Int64 // by StartOne
	starting  sync.WaitGroup
}

// seat is the place of one worker, and of those that replace it.
type seat struct {
	mu     sync.Mutex
	worker *hired
}

// NewPool returns a pool of size workers, which are killed if ctx ends.
func NewPool(ctx context.Context, languages []*ir.Language, size int, limits Limits) *Pool {
	p := &Pool{ctx: ctx, languages: languages, limits: limits, seats: make([]seat, size), free: make(chan *seat, size*depth)}
	for i := range size * depth {
		p.free <- &p.seats[i%size]
	}
	return p
}

// Capacity is the number of concurrent calls of Lower that keeps every worker busy.
func (p *Pool) Capacity() int { return cap(p.free) }

// Outcome is the facts of a file, or else how it cost its worker.
type Outcome struct {
	Facts *ir.File
	Err   error
}

// Lower runs the front end of each file of b in a worker, and empties b.
func (p *Pool) Lower(b *Batch) ([]Outcome, error) {
	if len(b.files) == 0 {
		return nil, nil
	}
	s := <-p.free
	defer func() { b.files = b.files[:0]; p.free <- s }()
	outcomes, err := p.ask(s, b)
	if err != nil || outcomes != nil {
		return outcomes, err
	}
	for _, e := range b.files {
		outcome, err := p.ask(s, b.only(e))
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome...)
	}
	return outcomes, nil
}

// ask has a seat's worker lower a batch. If several files cost it together, there are no outcomes:
// a file is blamed only when it is alone, and only then does it get its whole time.
func (p *Pool) ask(s *seat, b *Batch) ([]Outcome, error) {
	alone := len(b.files) == 1
	limit := p.limits.Time + time.Duration(float64(p.limits.TimePerMiB)*float64(b.Size())/(1<<20))
	if !alone {
		limit /= 10
	}
	for {
		process, err := p.occupy(s)
		if err != nil {
			return nil, err
		}
		process.note(b)
		outcomes, err := process.call(b.request(p.languages), len(b.files), limit)
		switch {
		case p.ctx.Err() != nil:
			return nil, p.ctx.Err()
		case errors.Is(err, errNotReached):
			continue
		case err != nil && process.wasKept && !errors.Is(err, ErrTimedOut): // it may have died while it waited
			continue
		case err == nil || !alone:
			return outcomes, nil
		case errors.Is(err, ErrCrashed) && len(process.stderr) > 0: // one that was killed says nothing
			slog.Error("a parser worker crashed", "file", b.files[0].path, "stack", string(process.stderr))
		}
		return []Outcome{{Err: err}}, nil
	}
}

// StartOne starts one more worker in the background, if the pool has room for it.
func (p *Pool) StartOne() {
	if i := p.started.Add(1) - 1; i < int64(len(p.seats)) {
		p.starting.Go(func() { _, _ = p.occupy(&p.seats[i]) }) // Lower meets the same failure
	}
}

// occupy returns a seat's worker, hiring one if it has none alive.
func (p *Pool) occupy(s *seat) (_ *hired, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.worker != nil && s.worker.dead.Load() {
		s.worker.dismiss()
		s.worker = nil
	}
	if s.worker == nil {
		s.worker, err = hire(p.ctx, p.limits.Memory)
	}
	return s.worker, err
}

// Close ends the workers and waits for them, but for one that is kept. No other call may be under way.
func (p *Pool) Close() {
	p.starting.Wait()
	var ending sync.WaitGroup
	for i := range p.seats {
		if w := p.seats[i].worker; w != nil && !w.keep() {
			ending.Go(w.dismiss)
		}
		p.seats[i].worker = nil
	}
	ending.Wait()
}
