package session

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/session/source"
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
func (s *Session) Annotate(g *graph.Graph, n graph.NodeID, a notes.Annotation) (added bool, err error) {
	finder := notes.NewFinder(g)
	note := finder.NewNote(n, a, 0)
	err = s.updateNotes(func(all *snapshot.Notes) error {
		i := slices.IndexFunc(all.Notes, func(other notes.Note) bool { return other.Annotation == a && isOn(finder, &other, n) })
		if added = i < 0; added {
			all.Notes = append(all.Notes, note)
			return nil
		}
		all.Notes[i].MoveTo(note.Anchor)
		note.Others = all.Notes[i].Others
		all.Notes[i] = note // it now speaks of the code as it is
		return nil
	})
	return added, err
}

func isOn(finder *notes.Finder, note *notes.Note, n graph.NodeID) bool {
	at, found := finder.Place(note)
	return found && at == n
}

// ClearNode removes the notes on a node of g that pass a test, and counts them.
func (s *Session) ClearNode(g *graph.Graph, n graph.NodeID, match func(*notes.Note) bool) (int, error) {
	finder := notes.NewFinder(g)
	return s.clear(func(note *notes.Note) bool { return match(note) && isOn(finder, note, n) })
}

// ClearOrphans removes the notes that pass a test and are on no node of g, and counts them.
func (s *Session) ClearOrphans(g *graph.Graph, match func(*notes.Note) bool) (int, error) {
	finder := notes.NewFinder(g)
	return s.clear(func(note *notes.Note) bool {
		if !match(note) {
			return false
		}
		_, found := finder.Place(note)
		return !found
	})
}

func (s *Session) clear(match func(*notes.Note) bool) (cleared int, err error) {
	err = s.updateNotes(func(all *snapshot.Notes) error {
		cleared = remove(all, match)
		return nil
	})
	return cleared, err
}

func remove(all *snapshot.Notes, match func(*notes.Note) bool) int {
	before := len(all.Notes)
	all.Notes = slices.DeleteFunc(all.Notes, func(note notes.Note) bool { return match(&note) })
	return before - len(all.Notes)
}

// ClearImport undoes one of the session's Augmentations, and counts the notes or binary functions that go.
func (s *Session) ClearImport(name string) (cleared int, err error) {
	err = s.updateNotes(func(all *snapshot.Notes) error {
		cleared = remove(all, func(note *notes.Note) bool { return note.Source == name })
		all.Augmentations = slices.DeleteFunc(all.Augmentations, func(other string) bool { return other == name })
		all.Artifacts = slices.DeleteFunc(all.Artifacts, func(a *graph.Artifact) bool {
			if notes.BinaryPrefix+a.Key == name {
				cleared += len(a.Functions)
			}
			return notes.BinaryPrefix+a.Key == name
		})
		return nil
	})
	return cleared, err
}

// Preanalyse makes pre-analysis part of the session's answers and snapshots, if it was skipped.
func (s *Session) Preanalyse(ctx context.Context) (analysis.Report, error) {
	state, err := s.State(ctx)
	if err != nil {
		return analysis.Report{}, err
	}
	s.preanalysis.Store(true)
	return state.Overlay().Preanalysis().Report(), nil
}

// withNotes returns a state of the work tree with the repository's notes. On opening it looks
// afresh for whose they are, and the notices say what it found. The caller has the turn.
func (w *workspace) withNotes(state *State, opening bool) (_ *State, notices []string) {
	code := snapshot.Code{Graph: state.codeGraph, Inputs: state.result.Inputs}
	if notices = w.store.Recognise(code, opening || w.allChanged(state)); opening {
		notices = append(notices, w.store.InheritNotes(code)...)
	}
	// Half a checkout is no state of the code, so anchors wait for its end.
	earlier := w.current.Load()
	all := opening || earlier != nil && earlier.Unsettled != ""
	if state = state.noted(w.store.Notes()); state.Unsettled == "" && (all || !state.result.SameGraph(w.latest)) {
		w.reanchor(state, all)
		state = state.noted(w.store.Notes())
	}
	return state, notices
}

// allChanged reports whether a state may have none of the files of the last scan.
func (w *workspace) allChanged(state *State) bool {
	if w.latest == nil || state.result.SameGraph(w.latest) {
		return false
	}
	changed := len(state.result.ChangedSince(w.latest))
	return changed > 1 && changed >= len(w.latest.Inputs())
}

var errAnchorsHold = errors.New("no anchor has moved")

// reanchor records what annotated nodes look like now: all, or those that the files changed
// since the last scan may bear on. Notes then follow a series of edits that they could not follow in one step.
func (w *workspace) reanchor(state *State, all bool) {
	if len(state.notes.Notes) == 0 {
		return
	}
	g := state.codeGraph()
	touched := func(notes.Anchor) bool { return true }
	if !all && w.latest != nil {
		files, members := map[string]bool{}, map[string]bool{}
		for _, file := range state.result.ChangedSince(w.latest) {
			files[file] = true
			for _, n := range g.InFile(file) {
				members[graph.Member(g.Node(n).ID)] = true
			}
		}
		touched = func(a notes.Anchor) bool {
			return files[a.File] || members[a.Member()] || a.Tree != "" || slices.ContainsFunc(a.Twins, func(twin string) bool { return files[twin] })
		}
	}
	if state.result.IsLinked() { // else the anchors of symbols wait for an edit, as they would make reopening slow
		if wider, err := state.withSymbols(w.life, g, touched); err == nil {
			g = wider
		}
	}
	finder := notes.NewFinder(g)
	move := func(all *snapshot.Notes) error {
		outcome := errAnchorsHold
		for i := range all.Notes {
			if touched(all.Notes[i].Anchor) && finder.Reanchor(&all.Notes[i]) {
				outcome = nil
			}
		}
		return outcome
	}
	if _, err := state.notes.Edited(move); err == nil { // a trial, so that the lock is seldom taken
		_ = w.store.UpdateNotes(move) // the old anchors still hold
	}
}

// identify says what the workspace's root is part of.
func (w *workspace) identify() snapshot.Identity {
	if w.address == "" {
		return source.Identify(w.root, w.bounds.allows)
	}
	manifest, _ := source.ReadManifest(w.root)
	return snapshot.Identity{Address: w.address, Number: manifest.Repository, Tree: filepath.Base(w.root)}
}
