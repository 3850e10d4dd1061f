package session

import (
	"context"
	"errors"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

// updateNotes changes the user's notes on the repository. A frozen session has its own, in memory.
func (s *Session) updateNotes(change func(*snapshot.Notes) error) error {
	if !s.options.frozen() {
		return s.workspace.store.UpdateNotes(change)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	notes, err := s.opening.state.notes.Edited(change)
	if err == nil {
		s.opening.state = s.opening.state.noted(notes, nil)
		s.workspace.current.Store(s.opening.state)
	}
	return err
}

// Annotate adds a note to a node of g, a graph of the session. It reports false if the node has it already.
func (s *Session) Annotate(g *graph.Graph, n graph.NodeID, a graph.Annotation) (added bool, err error) {
	note := g.NewNote(n, a, 0)
	err = s.updateNotes(func(all *snapshot.Notes) error {
		i := slices.IndexFunc(all.Notes, func(other graph.Note) bool { return other.Annotation == a && isOn(g, &other, n) })
		if added = i < 0; added {
			all.Notes = append(all.Notes, note)
		} else {
			all.Notes[i] = note // it now speaks of the code as it is
		}
		return nil
	})
	return added, err
}

func isOn(g *graph.Graph, note *graph.Note, n graph.NodeID) bool {
	if note.Anchor.File != g.Nodes[n].File {
		return false
	}
	at, found := g.Locate(note.Anchor)
	return found && at == n
}

// ClearNode removes the notes on a node of g that pass a test, and counts them.
func (s *Session) ClearNode(g *graph.Graph, n graph.NodeID, match func(*graph.Note) bool) (int, error) {
	return s.clear(func(note *graph.Note) bool { return match(note) && isOn(g, note, n) })
}

// ClearOrphans removes the notes that pass a test and are on no node of g, and counts them.
func (s *Session) ClearOrphans(g *graph.Graph, match func(*graph.Note) bool) (int, error) {
	return s.clear(func(note *graph.Note) bool {
		if !match(note) {
			return false
		}
		_, found := g.Locate(note.Anchor)
		return !found
	})
}

func (s *Session) clear(match func(*graph.Note) bool) (cleared int, err error) {
	err = s.updateNotes(func(all *snapshot.Notes) error {
		cleared = remove(all, match)
		return nil
	})
	return cleared, err
}

func remove(all *snapshot.Notes, match func(*graph.Note) bool) int {
	before := len(all.Notes)
	all.Notes = slices.DeleteFunc(all.Notes, func(note graph.Note) bool { return match(&note) })
	return before - len(all.Notes)
}

// ClearImport undoes one of the session's Augmentations, and counts the notes or binary functions that go.
func (s *Session) ClearImport(name string) (cleared int, err error) {
	err = s.updateNotes(func(all *snapshot.Notes) error {
		cleared = remove(all, func(note *graph.Note) bool { return note.Source == name })
		all.Augmentations = slices.DeleteFunc(all.Augmentations, func(other string) bool { return other == name })
		all.Artifacts = slices.DeleteFunc(all.Artifacts, func(a *graph.Artifact) bool {
			if graph.BinaryPrefix+a.Key == name {
				cleared += len(a.Functions)
			}
			return graph.BinaryPrefix+a.Key == name
		})
		return nil
	})
	return cleared, err
}

// Preanalyse makes pre-analysis part of the session's answers and snapshots, if it was skipped.
func (s *Session) Preanalyse(ctx context.Context) (graph.PreanalysisReport, error) {
	state, err := s.State(ctx)
	if err != nil {
		return graph.PreanalysisReport{}, err
	}
	s.preanalysis.Store(true)
	return state.Graph().Preanalysis().Report(), nil
}

var errAnchorsHold = errors.New("no anchor has moved")

// reanchor records what annotated nodes look like now, where their files have changed since
// an earlier state. Notes then follow a series of edits that they could not follow in one step.
func (w *workspace) reanchor(state, earlier *State) {
	if len(state.notes.Notes) == 0 {
		return
	}
	var changed []string
	everything := earlier == nil || earlier.result == nil
	if !everything {
		changed = state.result.ChangedSince(earlier.result)
	}
	move := func(all *snapshot.Notes) error {
		outcome := errAnchorsHold
		for i := range all.Notes {
			old := &all.Notes[i].Anchor
			if _, touched := slices.BinarySearch(changed, old.File); !touched && !everything {
				continue
			}
			if n, found := state.configured().Locate(*old); found {
				if now := state.configured().AnchorOf(n); now.ID != old.ID || now.Position != old.Position || !slices.Equal(now.Repeats, old.Repeats) {
					*old, outcome = now, nil
				}
			}
		}
		return outcome
	}
	if _, err := state.notes.Edited(move); err == nil { // a trial, so that the lock is seldom taken
		_ = w.store.UpdateNotes(move) // the old anchors still hold
	}
}
