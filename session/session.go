package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trailmark-mcp/trailmark/snapshot"
)

// Session is one opening of a repository.
type Session struct {
	id        string
	client    Client
	options   Options
	registry  *Registry
	workspace *workspace
	life      context.Context
	cancel    context.CancelFunc

	opened  chan struct{} // closed once opening and failure are set
	opening opening
	failure error

	preanalysis atomic.Bool
	toldFaults  atomic.Bool
	revising    sync.Mutex // held while Revision opens one

	mu        sync.Mutex
	lastSaved string
	usedAt    time.Time
	released  bool // since usedAt; the states of opening are then read through held
}

// opening is what a session found when it was opened.
type opening struct {
	state, baseline *State
	snapshotDir     string
	saving          *saving // if that snapshot was yet to be written
	commit          string
	loaded          bool
	unverified      bool
	refreshed       []string
	notices         []string
	missing         string
}

// Info describes a session. While Scanning, only what Options gave is set.
type Info struct {
	ID       string
	Root     string // absolute, free of symbolic links
	Language string // "auto", or keys joined by commas
	URL      string // of a repository on GitHub; Root is then its copy in the cache
	Missing  string // a sentence on the code that such a copy lacks, if any
	Scanning bool   // the first graph is not ready

	Frozen     bool
	Ref        string // as it was asked for
	Commit     string // what Ref named
	Snapshot   string // the timestamp that was asked for
	Unverified bool   // there is no record that we wrote Snapshot, so it may be forged

	PreanalysisRan bool     // its results are offered; they are computed when first needed
	Augmentations  []string // the imports among the notes

	LastScanAt         time.Time
	LastSnapshotPath   string   // the folder last loaded or written; empty if none
	SnapshotPending    bool     // that folder is being written, and is not there yet
	SnapshotFaults     []string // what went wrong in writing it, after the opening
	LoadedFromSnapshot bool     // opening started from a snapshot
	RefreshedFiles     []string // added, changed or removed between that snapshot and the opening
	Notices            []string // for the user: snapshots passed over, state kept elsewhere
}

// ID returns the session's UUID.
func (s *Session) ID() string { return s.id }

// Root returns the repository's folder.
func (s *Session) Root() string { return s.workspace.root }

// Info describes the session as of its last State. It never waits.
func (s *Session) Info() Info {
	info := Info{
		ID: s.id, Root: s.Root(), Language: s.workspace.language,
		Frozen: s.options.frozen(), Ref: s.options.Ref, Snapshot: s.options.Snapshot, PreanalysisRan: s.preanalysis.Load(),
	}
	if from := s.options.remote; from != nil {
		info.URL, info.Frozen, info.Ref, info.Commit = from.url, true, from.commit.Ref, from.commit.SHA
	}
	select {
	case <-s.opened:
	default:
		info.Scanning = true
		return info
	}
	if s.failure != nil {
		return info
	}
	o, state := &s.opening, s.workspace.current.Load()
	info.Commit, info.Unverified, info.Missing = cmp.Or(o.commit, info.Commit), o.unverified, o.missing
	info.Language, info.LastScanAt, info.Augmentations = state.Language, state.ScannedAt, state.notes.Augmentations
	info.LoadedFromSnapshot, info.RefreshedFiles, info.Notices = o.loaded, o.refreshed, o.notices
	info.LastSnapshotPath, info.SnapshotPending = o.snapshotDir, o.saving.pending()
	if o.saving != nil && !info.SnapshotPending {
		info.LastSnapshotPath, info.SnapshotFaults = o.saving.dir, o.saving.notices
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastSaved != "" {
		info.LastSnapshotPath, info.SnapshotPending = s.lastSaved, false
	}
	return info
}

// State returns the state to answer one question from. For a live session it
// reflects every edit saved before the call, and is the same pointer as before if
// nothing changed. It never returns an older state in place of an error.
func (s *Session) State(ctx context.Context) (*State, error) {
	if err := s.awaitOpen(ctx); err != nil {
		return nil, err
	}
	if s.options.frozen() {
		return s.held(&s.opening.state)
	}
	state, err := s.workspace.present(ctx)
	if err != nil && s.life.Err() != nil {
		return nil, unknownSession(s.id)
	}
	return state, err
}

// Opened returns the state that the session had when it was opened.
func (s *Session) Opened(ctx context.Context) (*State, error) {
	if err := s.awaitOpen(ctx); err != nil {
		return nil, err
	}
	return s.held(&s.opening.state)
}

// Baseline returns the snapshot that the session loaded or wrote when it was
// opened, unrefreshed. If there was none, it is the same as Opened.
func (s *Session) Baseline(ctx context.Context) (*State, error) {
	if err := s.awaitOpen(ctx); err != nil {
		return nil, err
	}
	return s.held(&s.opening.baseline)
}

// SaveSnapshot writes the present state as a snapshot that is never pruned, and
// returns its folder. That of a frozen session never counts as the newest.
func (s *Session) SaveSnapshot(ctx context.Context) (dir string, metadata snapshot.Metadata, err error) {
	state, err := s.State(ctx)
	if err != nil {
		return "", snapshot.Metadata{}, err
	}
	metadata = snapshot.Metadata{
		Saved: true, Frozen: s.options.frozen(), Commit: s.opening.commit, Unverified: s.opening.unverified, PreanalysisRan: s.preanalysis.Load(),
	}
	_ = s.opening.saving.wait(context.WithoutCancel(ctx)) // like the writing below, it cannot be stopped
	saved, err := s.workspace.save(state, metadata)
	if err != nil {
		return "", snapshot.Metadata{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastSaved, saved.Metadata.Configuration = saved.Dir, nil // that is too long to show
	return saved.Dir, saved.Metadata, nil
}

// start opens the session in the background.
func (s *Session) start() {
	s.life, s.cancel = context.WithCancel(s.workspace.life)
	s.opened = make(chan struct{})
	go func() {
		defer close(s.opened)
		s.failure = guarded(s.Root(), func() (err error) {
			s.opening, err = s.workspace.open(s.life, s.options, s.registry.relative(s.Root()))
			return err
		})
	}()
}

// awaitOpen waits for the first graph. A session whose opening failed stays until
// someone has been told, lest a question meant for it reach the client's previous one.
func (s *Session) awaitOpen(ctx context.Context) error {
	s.touch()
	defer s.touch()
	if err := s.workspace.await(ctx, s.Root(), s.opened); err != nil {
		return err
	}
	if s.life.Err() != nil && (s.failure == nil || errors.Is(s.failure, context.Canceled)) {
		return unknownSession(s.id)
	}
	if s.failure != nil {
		s.registry.remove(s)
	}
	return s.failure
}

// guarded keeps a panic in background work from ending every other session.
func guarded(root string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "while", "scanning "+root, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("scanning %s hit a fault in trailmark: %v; narrow the scan with language or .trailmarkignore, and report it", root, cause)
		}
	}()
	return work()
}
