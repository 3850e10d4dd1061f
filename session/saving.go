package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

// saving is an automatic snapshot that is written behind the answers.
type saving struct {
	planned snapshot.Written
	hurried context.Context // ends once somebody waits for it
	hurry   context.CancelFunc

	done    chan struct{} // closed once what follows is set
	dir     string        // empty if it failed
	notices []string      // what went wrong since it was planned
}

func (s *saving) pending() bool {
	if s == nil {
		return false
	}
	select {
	case <-s.done:
		return false
	default:
		return true
	}
}

// wait returns once the snapshot, if any, is whole or has failed.
func (s *saving) wait(ctx context.Context) error {
	if !s.pending() {
		return nil
	}
	s.hurry()
	select {
	case <-s.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// saver is the part of a workspace that writes snapshots.
type saver struct {
	version string
	report  func(notice string) // may be nil
	writing sync.WaitGroup
	saving  *saving // the latest; used by whoever has the turn
}

// begin plans a snapshot of a state, and returns what it is to hold.
func (w *workspace) begin(state *State, metadata snapshot.Metadata) (*snapshot.Draft, func() snapshot.Content, error) {
	metadata.Version, metadata.Language, metadata.Configuration = w.version, state.Language, state.config
	var noted *notes.Overlay
	if metadata.Saved {
		var err error
		if noted, err = state.Noted(w.life); err != nil {
			return nil, nil, err
		}
	}
	draft, err := w.store.Begin(metadata)
	return draft, func() snapshot.Content {
		content := snapshot.Content{Overlay: state.configured(), Scanned: state.result.Graph, Inputs: state.result.Inputs()}
		if metadata.Saved { // no other may copy the user's data into the work tree
			content.Overlay, content.Notes = noted, state.notes
		}
		return content
	}, err
}

// save returns with a whole snapshot.
func (w *workspace) save(state *State, metadata snapshot.Metadata) (snapshot.Written, error) {
	draft, content, err := w.begin(state, metadata)
	if err != nil {
		return snapshot.Written{}, err
	}
	return draft.Finish(content(), nil)
}

// saveLater returns once the snapshot has a name and a place. Closing the workspace waits for the rest.
// The caller has the turn.
func (w *workspace) saveLater(state *State, metadata snapshot.Metadata) (snapshot.Written, error) {
	draft, content, err := w.begin(state, metadata)
	if err != nil {
		return snapshot.Written{}, err
	}
	s := &saving{planned: draft.Written, done: make(chan struct{})}
	s.hurried, s.hurry = context.WithCancel(w.life)
	w.saving = s
	w.writing.Go(func() {
		defer s.hurry()
		var written snapshot.Written
		err := guarded(w.root, func() (err error) {
			giveWay := w.pace(s.hurried)
			written, err = draft.Finish(content(), giveWay)
			return err
		})
		s.dir, s.notices = written.Dir, slices.DeleteFunc(slices.Clone(written.Notices), func(notice string) bool {
			return slices.Contains(s.planned.Notices, notice)
		})
		if err != nil {
			s.notices = []string{err.Error()}
		}
		close(s.done)
		for _, notice := range s.notices {
			if w.report != nil {
				w.report(notice)
			}
		}
	})
	return s.planned, nil
}

// pace returns how a snapshot gives way to questions: it stands still while the folder is
// scanned, until it is hurried. A one-off command first gets a moment to answer and end, and then
// nothing needs to give way.
func (w *workspace) pace(hurried context.Context) (giveWay func()) {
	if !w.watch {
		select {
		case <-hurried.Done():
		case <-time.After(time.Second):
		}
	}
	if hurried.Err() != nil {
		return nil
	}
	return func() {
		select {
		case <-w.turn:
			w.release()
		case <-hurried.Done():
		}
	}
}

// AwaitSnapshot returns once the snapshot that opening began, if any, is whole or has failed. Info then says which.
func (s *Session) AwaitSnapshot(ctx context.Context) error {
	if err := s.awaitOpen(ctx); err != nil {
		return err
	}
	return s.opening.saving.wait(ctx)
}

// SnapshotNews returns Info's SnapshotFaults, once.
func (s *Session) SnapshotNews() []string {
	faults := s.Info().SnapshotFaults
	if len(faults) == 0 || s.toldFaults.Swap(true) {
		return nil
	}
	return faults
}
