package parse

import (
	"context"
	"io/fs"
	"sync"
)

// donor is a scan that runs beside a restored result, to have the facts and the
// linker's work that the result lacks.
type donor struct {
	mu      sync.Mutex
	started bool
	result  *Result
}

// Prime readies a restored result for its first edit, which would otherwise pay for
// loading all facts and linking them. A scan that needs that work waits for it, so
// Prime can run in the background. On any other result it does nothing.
func (r *Result) Prime(ctx context.Context, fsys fs.FS, options Options) {
	d := r.donor
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.started {
		d.started = true
		d.result, _ = Scan(ctx, fsys, options, nil) // after a failure the edit does the work
	}
}

// borrow gives files the facts that a donor has of the same content, and makes it the previous result.
func (s *scan) borrow(files []*file) {
	if s.previous == nil || s.previous.donor == nil {
		return
	}
	d := s.previous.donor
	lender, _ := abandonable(s.ctx, "waiting for facts", func() (lender *Result, _ error) { // the scan's next step sees its context's end
		d.mu.Lock()
		defer d.mu.Unlock()
		lender, d.started, d.result = d.result, true, nil
		return lender, nil
	})
	if lender == nil {
		return
	}
	for _, f := range files {
		if old := lender.find(f.Path); old != nil && !f.ready() && old.Hash == f.Hash && old.Skipped == "" {
			f.inherit(old)
		}
	}
	s.previous = lender
}
