// Package export writes repositories as tables of Parquet, for an SQL engine to join. See ai-docs/export.md.
//
// Each repository is analysed alone, and nothing of it is kept for the next. What links them is
// in links.sql, which runs unchanged on DuckDB and on Spark.
package export

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/export/lake"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// Config is what the repositories of one export share.
type Config struct {
	Registry *session.Registry
	// Options say how a repository is read; their Path is not used.
	Options session.Options
	Version string
	Mask    secret.Mask
}

// Exporter writes to one folder.
type Exporter struct {
	Config
	lake *lake.Lake
}

// Open readies a folder, and gives it its views.
func Open(ctx context.Context, dir string, config Config) (*Exporter, error) {
	l, err := lake.Open(dir)
	if err != nil {
		return nil, err
	}
	if err = writeViews(l); err == nil {
		err = lake.StartFailures[failure](ctx, l)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return &Exporter{config, l}, nil
}

// Close releases the folder.
func (e *Exporter) Close() { e.lake.Close() }

// Outcome is what became of a repository that did not fail.
type Outcome struct {
	Unchanged bool
	Files     int
	Warnings  []string
}

// Export replaces the rows of a repository, unless they are those that it would write. If that
// fails the old rows stay, and the error becomes a row of the table of failures.
func (e *Exporter) Export(ctx context.Context, s Source) (Outcome, error) {
	r, err := e.lake.Take(ctx, s.Name)
	if err != nil {
		return Outcome{}, err
	}
	defer r.Release()
	old, _ := lake.Head[repo](r)
	head, unchanged, err := e.write(ctx, r, s, old)
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, errNameTaken) {
			_ = lake.Fail(ctx, r, failure{s.Name, e.text(err.Error())}) // the caller is told in any case
		}
		_ = r.Sweep(tableNames(), old.Generation) // or else the next writer does
		return Outcome{}, err
	}
	return Outcome{unchanged, int(head.Files), head.Warnings}, errors.Join(r.ClearFailure(), r.Sweep(tableNames(), head.Generation))
}

var errNameTaken = errors.New("the name is taken")

func (e *Exporter) write(ctx context.Context, r *lake.Repository, s Source, old repo) (head repo, unchanged bool, err error) {
	options := e.Options
	options.Path = s.Path
	checkout, err := e.Registry.Checkout(options)
	if err != nil {
		return head, false, err
	}
	checkout.Origin = e.text(checkout.Origin)
	if !s.IsNamed && old.Origin != "" && checkout.Origin != "" && old.Origin != checkout.Origin {
		return head, false, fmt.Errorf("%w by %s, and this is %s; pass --name with another, or with this one to replace it", errNameTaken, old.Origin, checkout.Origin)
	}
	generationOf := func(digest string) string {
		return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", digest, checkout, e.Version)))
	}
	if old.Generation != "" && r.Has(tableNames(), old.Generation) {
		if digest, err := e.Registry.Digest(ctx, options); err != nil || generationOf(digest) == old.Generation {
			return old, true, err
		}
	}
	state, err := e.Registry.Analyze(ctx, options)
	if err != nil {
		return head, false, err
	}
	g := newGeneration(e, r, state, generationOf(state.Digest()))
	if head, err = g.write(ctx, s.Name); err != nil {
		return head, false, err
	}
	head.Commit, head.Origin = checkout.Commit, checkout.Origin
	return head, false, lake.Write(ctx, r, lake.Heads, head.Generation, slices.Values([]repo{head}))
}
