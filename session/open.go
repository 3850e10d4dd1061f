package session

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

// open does a session's first work. It takes what facts it can from relative, if not nil.
func (w *workspace) open(ctx context.Context, options Options, relative *State) (opening, error) {
	select {
	case <-w.turn:
		defer w.release()
	case <-ctx.Done():
		return opening{}, ctx.Err()
	}
	if options.frozen() {
		w.facts = w.store.RevisionFacts()
	}
	scan := parse.Options{Cache: w.facts, Retry: true}
	var previous *parse.Result
	if options.Rescan {
		scan.Cache = writeOnly{w.facts}
	} else if relative != nil {
		previous = relative.result
	}
	if w.address != "" {
		if manifest, found := source.ReadManifest(w.root); found {
			w.lacking = newLacking(manifest, w.language)
		}
	}
	switch {
	case options.Snapshot != "":
		return w.openSnapshot(ctx, options.Snapshot)
	case options.Ref != "":
		return w.openRevision(ctx, options.Ref, scan, previous)
	}
	if err := w.fetch(ctx, options.remote); err != nil {
		return opening{}, err
	}
	o, err := w.openLive(ctx, options, scan, previous)
	o.notices, o.missing = slices.Concat(w.lacking.notices, o.notices), w.lacking.code
	return o, err
}

// writeOnly is a cache that a scan refills but does not read.
type writeOnly struct{ parse.Cache }

func (writeOnly) Empty() bool                       { return true }
func (writeOnly) Load(keys []ir.FileKey) []*ir.File { return make([]*ir.File, len(keys)) }

func (w *workspace) openLive(ctx context.Context, options Options, scan parse.Options, previous *parse.Result) (o opening, err error) {
	if options.Save {
		if err := w.saving.wait(ctx); err != nil {
			return o, err
		}
	}
	var newest *snapshot.Snapshot
	if options.Rescan {
		if w.saving != nil {
			w.saving.hurry() // lest unwritten ones pile up
		}
	} else if !w.noTrace {
		if w.saving.pending() && w.saving.planned.Name == w.storedName {
			o.saving, newest = w.saving, &snapshot.Snapshot{Name: w.storedName, Dir: w.saving.planned.Dir}
		} else {
			newest, o.notices = w.store.Newest(w.language, w.storedName)
		}
		if newest != nil {
			if newest.Name != w.storedName {
				w.stored, w.storedName = w.restore(newest), newest.Name
			}
			o.loaded, o.baseline, o.snapshotDir = true, w.stored, newest.Dir
			previous = w.stored.result
		}
		if w.latest != nil {
			previous = w.latest
		}
	}
	state, result, err := w.rescan(ctx, scan, previous)
	if err != nil {
		return o, err
	}
	state, notices := w.withNotes(state, true)
	o.state, o.notices = w.publish(state, result), append(o.notices, notices...)
	if o.loaded {
		o.refreshed = o.state.result.ChangedSince(o.baseline.result)
		if !options.Save || o.refreshed == nil && o.isHeldBy(newest.Metadata, options) {
			return o, nil
		}
	} else if o.baseline = o.state; w.noTrace {
		return o, nil
	}

	w.set(Progress{Phase: Saving})
	save := w.saveLater
	if options.Save {
		save = w.save
	}
	written, err := save(o.state, snapshot.Metadata{PreanalysisRan: !options.SkipPreanalysis})
	if err != nil {
		o.notices = append(o.notices, err.Error()) // the graph is good without one
		return o, nil
	}
	w.stored, w.storedName = o.state, written.Name
	o.snapshotDir, o.notices = written.Dir, append(o.notices, written.Notices...)
	if !options.Save {
		o.saving = w.saving
	}
	return o, nil
}

// isHeldBy reports whether a snapshot of the same files has all else that a new one would.
func (o opening) isHeldBy(m snapshot.Metadata, options Options) bool {
	return slices.Equal(o.state.result.Graph.Skipped(), o.baseline.result.Graph.Skipped()) && maps.Equal(o.state.config, o.baseline.config) &&
		(m.PreanalysisRan || options.SkipPreanalysis)
}

// restore returns the state that a snapshot holds. Its source is sought in the work tree.
func (w *workspace) restore(s *snapshot.Snapshot) *State {
	result := parse.Restore(s.Metadata.Language, graph.New(s.Data), s.Inputs)
	return State{
		Root: w.root, Language: s.Metadata.Language, ScannedAt: s.Metadata.Created(),
		config: s.Metadata.Configuration, finished: s.Finished, facts: w.facts, files: w.openFolder, lacking: w.lacking, memos: w.memos,
	}.built(result)
}

func (w *workspace) openSnapshot(ctx context.Context, name string) (opening, error) {
	w.set(Progress{Phase: Saving})
	if err := w.store.Await(ctx, name); err != nil {
		return opening{}, err
	}
	s, err := w.store.Load(name)
	if err != nil {
		return opening{}, err
	}
	state := w.restore(s).noted(s.Notes, nil)
	if s.Metadata.Commit != "" {
		// If the commit has gone, the work tree may still have some of the same files.
		if revision, err := source.OpenRevision(w.root, s.Metadata.Commit, w.bounds.allows); err == nil {
			state.files = revisionOpener(revision)
		}
	}
	w.current.Store(state)
	return opening{state: state, baseline: state, snapshotDir: s.Dir, commit: s.Metadata.Commit, loaded: true, unverified: !s.Verified, missing: w.lacking.code}, nil
}

func (w *workspace) openRevision(ctx context.Context, ref string, scan parse.Options, previous *parse.Result) (opening, error) {
	revision, err := source.OpenRevision(w.root, ref, w.bounds.allows)
	if err != nil {
		return opening{}, err
	}
	defer revision.Close()
	result, err := w.scan(ctx, revision, scan, previous)
	if err != nil {
		return opening{}, err
	}
	if scan.Cache != nil {
		w.facts.Keep(result.CacheKeys)
	}
	settings := config.Read(revision, config.ReadIgnores(revision, result.Graph.Skipped()))
	state := newState(w.workspaceKey, result, settings, revisionOpener(revision), time.Now())
	state.tree = func(scan func(walk.GitFS) error) error {
		defer revision.Close()
		return scan(revision)
	}
	w.current.Store(state)
	return opening{state: state, baseline: state, commit: revision.Commit}, nil
}

func revisionOpener(revision *source.Revision) opener {
	return func() (fs.FS, func(), error) { return revision, revision.Close, nil }
}

// analyze scans with no cache and no snapshot.
func (r *Registry) analyze(ctx context.Context, key workspaceKey, ref string, like *State) (state *State, err error) {
	w := newWorkspace(key, Config{}, r.bounds)
	w.noNotes = true
	defer w.close()
	var previous *parse.Result
	if like != nil {
		previous = like.result
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = guarded(key.root, func() (err error) {
			if ref == "" {
				state, err = w.refresh(ctx, parse.Options{}, previous)
				return err
			}
			o, err := w.openRevision(ctx, ref, parse.Options{}, previous)
			state = o.state
			return err
		})
	}()
	_ = w.await(context.WithoutCancel(ctx), key.root, done) // the scan itself ends with ctx
	return state, err
}
