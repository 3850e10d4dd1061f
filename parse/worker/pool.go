package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// The ways in which a file can cost its worker. Any other error is no fault of the file.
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

// Pool is a set of workers, each started when first needed.
type Pool struct {
	ctx       context.Context
	languages []*ir.Language
	limits    Limits
	seats     []seat
	free      chan *seat // holds each seat depth times
}

// seat is the place of one worker, and of those that replace it.
type seat struct {
	mu      sync.Mutex
	process *process
}

// NewPool returns a pool of size workers, which are killed if ctx ends.
func NewPool(ctx context.Context, languages []*ir.Language, size int, limits Limits) *Pool {
	p := &Pool{ctx, languages, limits, make([]seat, size), make(chan *seat, size*depth)}
	for i := range size * depth {
		p.free <- &p.seats[i%size]
	}
	return p
}

// Capacity is the number of concurrent calls of Lower that keeps every worker busy.
func (p *Pool) Capacity() int { return cap(p.free) }

// Lower runs language.Lower in a worker. It does not keep src.
func (p *Pool) Lower(language *ir.Language, path string, src []byte) (*ir.File, error) {
	s := <-p.free
	defer func() { p.free <- s }()
	r := request{slices.Index(p.languages, language), path, src}
	limit := p.limits.Time + time.Duration(float64(p.limits.TimePerMiB)*float64(len(src))/(1<<20))
	for {
		process, err := p.occupy(s)
		if err != nil {
			return nil, err
		}
		facts, err := process.call(r, limit)
		if p.ctx.Err() != nil {
			return nil, p.ctx.Err()
		}
		if !errors.Is(err, errNotReached) {
			return facts, err
		}
	}
}

// occupy returns a seat's worker, starting one if it has none alive.
func (p *Pool) occupy(s *seat) (_ *process, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process == nil || s.process.dead.Load() {
		s.process, err = start(p.ctx, p.limits.Memory)
	}
	return s.process, err
}

// Close ends the workers and waits for them. No call of Lower may be under way.
func (p *Pool) Close() {
	var ending sync.WaitGroup
	for i := range p.seats {
		if process := p.seats[i].process; process != nil {
			ending.Go(process.stop)
		}
	}
	ending.Wait()
}
