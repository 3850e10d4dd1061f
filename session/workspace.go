package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

type workspaceKey struct{ root, language string }

// workspace is what the live sessions of one root and language share, or what one
// frozen session has to itself.
type workspace struct {
	workspaceKey
	meter
	version string
	bounds  bounds
	store   *snapshot.Store
	facts   *snapshot.Facts
	folder  *source.Folder
	users   int // guarded by Registry.mu
	life    context.Context
	cancel  context.CancelFunc
	current atomic.Pointer[State]

	// turn holds a token while nobody scans. Whoever takes it may use what follows.
	turn chan struct{}
	// latest has the same graph as current, and may know the files better.
	latest *parse.Result
	// stored is the state of the snapshot called storedName, the last one loaded or written.
	stored     *State
	storedName string
}

func newWorkspace(key workspaceKey, config Config, bounds bounds) *workspace {
	w := &workspace{
		workspaceKey: key, version: config.Version, bounds: bounds, turn: make(chan struct{}, 1),
		store:  snapshot.NewStore(key.root, snapshot.Config{StateDir: config.StateDir, CacheDir: config.CacheDir}),
		folder: source.NewFolder(key.root, bounds.allows, config.Watch),
	}
	w.facts = w.store.Facts()
	w.life, w.cancel = context.WithCancel(context.Background())
	w.release()
	return w
}

func (w *workspace) release() { w.turn <- struct{}{} }

// close stops any scan, and waits for it and for the cache.
func (w *workspace) close() {
	w.cancel()
	<-w.turn
	defer w.release()
	w.folder.Close()
	w.facts.Wait()
}

// present returns the state of the files as they are now. It makes a check of its own
// even after waiting for another's, which may have begun before the caller's last edit.
func (w *workspace) present(ctx context.Context) (*State, error) {
	if err := w.await(ctx, w.root, w.turn); err != nil {
		return nil, err
	}
	scanning, stop := context.WithCancel(w.life)
	done := make(chan struct{})
	var state *State
	var failure error
	go func() {
		defer close(done)
		defer stop()
		defer w.release()
		failure = guarded(w.root, func() (err error) {
			state, err = w.refresh(scanning, parse.Options{Cache: w.facts}, w.latest)
			return err
		})
	}()
	if err := w.await(ctx, w.root, done); err != nil {
		if errors.Is(err, context.Canceled) {
			stop()
		}
		return nil, err
	}
	return state, failure
}

// refresh scans the folder and publishes its state. The caller has the turn.
func (w *workspace) refresh(ctx context.Context, options parse.Options, previous *parse.Result) (*State, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var result *parse.Result
	err := w.folder.Scan(previous == nil || previous != w.latest, func(files walk.GitFS, changes *walk.Changes) (err error) {
		options.Changes = changes
		result, err = w.scan(ctx, files, options, previous)
		return err
	})
	if err != nil {
		return nil, err
	}
	switch {
	case result.SameGraph(w.latest):
	case w.stored != nil && result.SameGraph(w.stored.result):
		w.current.Store(w.stored.withResult(result))
	default:
		w.current.Store(newState(w.workspaceKey, result, w.openFolder, time.Now()))
	}
	w.latest = result
	return w.current.Load(), nil
}

func (w *workspace) scan(ctx context.Context, files fs.FS, options parse.Options, previous *parse.Result) (_ *parse.Result, err error) {
	if options.Languages, err = parse.Select(w.language); err != nil {
		return nil, err
	}
	options.Progress = w.set
	result, err := parse.Scan(ctx, files, options, previous)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.root, err)
	}
	return result, nil
}

func (w *workspace) openFolder() (fs.FS, func(), error) {
	files, err := source.Open(w.root)
	if err != nil {
		return nil, nil, err
	}
	return files, files.Close, nil
}

func (w *workspace) save(state *State, metadata snapshot.Metadata) (snapshot.Written, error) {
	metadata.Version, metadata.Language = w.version, state.Language
	return w.store.Write(state.Graph(), state.result.Inputs(), metadata)
}
