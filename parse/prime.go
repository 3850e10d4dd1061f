package parse

import (
	"context"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// donor is a scan that runs beside a restored result, to have the facts and the
// linker's work that the result lacks.
type donor struct {
	started atomic.Bool // or it is too late to start
	done    chan struct{}
	result  atomic.Pointer[Result]

	lending sync.Mutex
	linked  *linkage // for questions that found no result here
}

func newDonor() *donor { return &donor{done: make(chan struct{})} }

// Replaces says that later scans go on from r and not from old, which may be nil. What Prime
// made for old is then dropped, unless r needs it too.
func (r *Result) Replaces(old *Result) {
	if old != nil && old.donor != nil && old.donor != r.donor {
		old.donor.result.Store(nil)
	}
}

// Prime readies a result for its first edit, which would otherwise pay for a worker if one is
// kept and, if the result was restored, for loading all facts and linking them. A scan that
// needs that work waits for it, so Prime can run in the background. It returns the result that
// the edit will go on from, or nil if it could make none.
func (r *Result) Prime(ctx context.Context, fsys fs.FS, options Options) *Result {
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() {
		_ = contained("warming a worker", func() error {
			r.warmWorker(ctx, fsys)
			return nil
		})
	})
	d := r.donor
	if d == nil {
		return r
	} else if d.started.Swap(true) {
		return nil
	}
	defer close(d.done)
	// It takes the files as r has them. Whatever has changed since is for the next scan to find.
	options.Changes = new(walk.Changes)
	s := newScan(ctx, fsys, options, r)
	s.priming = true
	if primed, err := s.run(0); err == nil { // after a failure the edit does the work
		d.result.Store(primed)
	}
	return d.result.Load()
}

// borrow makes the result of a donor the previous one, and takes its facts of the same content.
// Afterwards no file that is not ready is shared with another result.
func (s *scan) borrow(files, doubtful []*file) error {
	if s.previous == nil || s.previous.donor == nil {
		return nil
	}
	lender, err := s.awaitDonor(doubtful)
	if err != nil {
		return err
	}
	lent := lender.cursor()
	for i, f := range files {
		old, _ := lent.seek(f.found)
		if f.ready() {
			continue
		}
		same := old != nil && old.Hash == f.Hash && old.Skipped == ""
		if same && old.found == f.found {
			files[i] = old
			continue
		}
		own := *f
		if files[i] = &own; same {
			own.inherit(old)
		}
	}
	if lender != nil {
		s.previous = lender
	}
	return nil
}

// awaitDonor returns the donor's result, if it has one. Meanwhile it readies the files that were edited.
func (s *scan) awaitDonor(doubtful []*file) (*Result, error) {
	d := s.previous.donor
	if s.priming {
		return nil, nil
	} else if !d.started.Swap(true) {
		close(d.done)
		return nil, nil
	}
	select {
	case <-d.done:
		return d.result.Load(), nil
	default:
	}
	var edited []*file
	for _, f := range doubtful {
		if old := s.previous.find(f.Path); old == nil || old.Hash != f.Hash {
			edited = append(edited, f)
		}
	}
	if err := s.fill(edited); err != nil {
		return nil, err
	}
	select {
	case <-d.done:
		return d.result.Load(), nil
	case <-s.ctx.Done():
		return nil, s.ctx.Err()
	}
}
