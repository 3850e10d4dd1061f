package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

type workspaceKey struct{ root, language string }

// workspace is what the live sessions of one root and language share, or what one
// frozen session has to itself.
type workspace struct {
	workspaceKey
	meter
	saver
	address string // HOST/OWNER/REPO, if the root is a download
	bounds  bounds
	watch   bool
	store   *snapshot.Store
	facts   *snapshot.Facts
	folder  *source.Folder
	noNotes bool // it serves no session, and leaves the user's data alone
	noTrace bool // as in Config
	users   int  // guarded by Registry.mu
	life    context.Context
	cancel  context.CancelFunc
	current atomic.Pointer[State]
	priming sync.WaitGroup
	library library

	fileWords fileWords

	// turn holds a token while nobody scans. Whoever takes it may use what follows.
	turn chan struct{}
	// latest has the same graph as current, and may know the files better.
	latest *parse.Result
	// stored is the state of the snapshot called storedName, the last one loaded or written.
	stored        *State
	storedName    string
	lacking       lacking // if the root is a download
	memos         *memos
	releaseWorker func() // set while it has the process keep one
}

func newWorkspace(key workspaceKey, c Config, bounds bounds) *workspace {
	w := &workspace{
		workspaceKey: key, saver: saver{version: c.Version, report: c.Report}, bounds: bounds, watch: c.Watch, turn: make(chan struct{}, 1),
		address: c.addressOf(key.root), noTrace: c.LeaveNoTrace,
		folder: source.NewFolder(key.root, bounds.allows, c.Watch),
	}
	w.store = snapshot.NewStore(key.root, snapshot.Config{StateDir: c.StateDir, CacheDir: c.CacheDir, DataDir: c.DataDir, Unmarked: c.LeaveNoTrace, Identify: w.identify})
	w.facts = w.store.Facts()
	w.life, w.cancel = context.WithCancel(context.Background())
	w.memos, w.library.desk = newMemos(w.life), newDesk(w.life, Indexing)
	w.release()
	return w
}

func (w *workspace) release() { w.turn <- struct{}{} }

// close stops any scan, and waits for it, for the cache and for snapshots.
func (w *workspace) close() {
	w.cancel()
	w.library.close()
	<-w.turn
	defer w.release()
	w.folder.Close()
	w.priming.Wait()
	w.unprime()
	w.facts.Wait()
	w.writing.Wait()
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
	state, result, err := w.rescan(ctx, options, previous)
	if err != nil {
		return nil, err
	}
	if !w.noNotes {
		state, _ = w.withNotes(state, false)
	}
	return w.publish(state, result), nil
}

func (w *workspace) publish(state *State, result *parse.Result) *State {
	if !w.noNotes && !result.SameGraph(w.latest) && (w.stored == nil || !result.SameGraph(w.stored.result)) {
		w.facts.Keep(result.CacheKeys)
	}
	if result.Replaces(w.latest); w.watch && w.latest == nil {
		w.prime(state, result)
	}
	w.latest = result
	w.current.Store(state)
	return state
}

// rescan returns the state of the folder, with the notes that it last had, and the scan behind it.
func (w *workspace) rescan(ctx context.Context, options parse.Options, previous *parse.Result) (*State, *parse.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	var result *parse.Result
	err := w.folder.Scan(previous == nil || previous != w.latest, func(files walk.GitFS, changes *walk.Changes) (err error) {
		options.Changes = changes
		result, err = w.scan(ctx, files, options, previous)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	earlier := w.current.Load()
	settings, err := w.settings(result, earlier)
	if err != nil {
		return nil, nil, err
	}
	state := earlier
	switch {
	case result.SameGraph(w.latest) && maps.Equal(settings, earlier.config):
	case w.stored != nil && result.SameGraph(w.stored.result) && maps.Equal(settings, w.stored.config):
		state = w.stored.withResult(result)
		state.tree, state.summaries = w.walkFolder, &w.memos.flows
	default:
		state = State{Root: w.root, Language: w.language, ScannedAt: time.Now(), config: settings, files: w.openFolder, lacking: w.lacking, memos: w.memos}.built(result)
		state.tree = w.walkFolder
	}
	if unsettled := w.folder.Unsettled(); unsettled != state.Unsettled {
		marked := *state
		marked.Unsettled, state = unsettled, &marked
	}
	return state, result, nil
}

// settings reads the folder's configuration. The walk does not look into .trailmark, so its
// files are read each time; a change to an ignore file gives a new result.
func (w *workspace) settings(result *parse.Result, earlier *State) (config.Files, error) {
	files, release, err := w.openFolder()
	if err != nil {
		return nil, err
	}
	defer release()
	if result == w.latest {
		return config.Read(files, earlier.config), nil
	}
	return config.Read(files, config.ReadIgnores(files, result.Graph.Skipped())), nil
}

// walkFolder serves a scan that is not the workspace's own, and so must not spend its file events.
func (w *workspace) walkFolder(scan func(walk.GitFS) error) error {
	return source.NewFolder(w.root, w.bounds.allows, false).Scan(true, func(files walk.GitFS, _ *walk.Changes) error { return scan(files) })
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
