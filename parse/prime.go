package parse

import (
	"context"
	"io/fs"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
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
		if d.result, _ = Scan(ctx, fsys, options, nil); d.result != nil { // after a failure the edit does the work
			d.result.Data = graph.Data{}
		}
	}
}

// borrow gives files the facts that a donor has of the same content, and makes it the previous result.
func (s *scan) borrow(files []*file) {
	if s.previous == nil || s.previous.donor == nil {
		return
	}
	d := s.previous.donor
	d.mu.Lock()
	lender := d.result
	d.started, d.result = true, nil
	d.mu.Unlock()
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
