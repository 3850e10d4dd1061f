package parse

import (
	"context"
	"io/fs"

	"github.com/trailmark-mcp/trailmark/parse/uses"
)

// Uses returns the declarations of r, to be asked where they are used. A result that was restored
// is linked first, once, with the facts that Program gives.
func (r *Result) Uses(ctx context.Context, fsys fs.FS, cache Cache) (*uses.Program, error) {
	l, err := r.linked(ctx, fsys, cache)
	if err != nil {
		return nil, err
	}
	return uses.New(l.resolved), nil
}

// IsLinked reports whether Uses returns at once.
func (r *Result) IsLinked() bool { return r.state != nil }

// linked returns the linker's work on r. For a restored result that is its donor's, if it has one.
func (r *Result) linked(ctx context.Context, fsys fs.FS, cache Cache) (*linkage, error) {
	if r.state != nil {
		return r.state, nil
	}
	d := r.donor
	if d.started.Load() {
		select {
		case <-d.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	d.lending.Lock()
	defer d.lending.Unlock()
	if lender := d.result.Load(); lender != nil && changed(r.files, lender.files) == nil {
		return lender.state, nil
	}
	if d.linked == nil {
		program, err := r.Program(ctx, fsys, cache)
		if err != nil {
			return nil, err
		}
		d.linked, err = abandonable(ctx, "linking", func() (*linkage, error) {
			_, l, err := relink(ctx, program, r.Graph.Files(), nil, nil)
			return l, err
		})
		if err != nil {
			return nil, err
		}
	}
	return d.linked, nil
}
