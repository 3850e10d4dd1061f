package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// touch records that s is in use.
func (s *Session) touch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usedAt, s.released = time.Now(), false
}

// unusedSince reports whether s has been open, and unused, since a time.
func (s *Session) unusedSince(since time.Time) bool {
	select {
	case <-s.opened:
	default:
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.usedAt.IsZero() && s.usedAt.Before(since)
}

func (r *Registry) all() []*Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.sessions)
}

// Released counts the times that a session was closed or released. When it grows, there
// may be memory to give back to the system.
func (r *Registry) Released() int { return int(r.released.Load()) }

// CloseUnusedSince closes the sessions that nobody has asked anything since a time.
func (r *Registry) CloseUnusedSince(since time.Time) {
	for _, s := range r.all() {
		if s.unusedSince(since) {
			r.remove(s)
		}
	}
}

// ReleaseUnusedSince frees the memory and the file watches of the sessions that nobody has
// asked anything since a time. They stay open and lose nothing: the states that could not
// be built again go to disk, and the next question takes about as long as reopening.
func (r *Registry) ReleaseUnusedSince(since time.Time) {
	shelved := map[*State]*State{}
	busy := map[*workspace]bool{}
	for _, s := range r.all() {
		idle := s.unusedSince(since)
		busy[s.workspace] = busy[s.workspace] || !idle
		if idle && s.shelve(shelved) {
			r.unjoin(s, false)
			r.released.Add(1)
		}
	}
	for w, inUse := range busy {
		if inUse {
			continue
		}
		if hadTexts := w.library.forget(); w.forget() || hadTexts {
			r.released.Add(1)
		}
	}
}

// shelve moves to disk the states that s holds, and reports whether it had any to move.
// One that cannot be written stays in memory.
func (s *Session) shelve(done map[*State]*State) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.released || s.failure != nil {
		return false
	}
	s.released = true
	for _, held := range []**State{&s.opening.state, &s.opening.baseline} {
		state := *held
		if state.result != nil && done[state] == nil {
			if shelf, err := s.workspace.store.Shelve(state.result.Graph, state.result.Inputs()); err == nil {
				done[state] = state.hollow()
				done[state].shelf = shelf
			}
		}
		if done[state] != nil {
			*held = done[state]
		}
	}
	return true
}

// hollow returns a state that tells when and where s was scanned, and has no graph.
func (s *State) hollow() *State {
	empty := *s
	empty.result, empty.configured, empty.withBinaries, empty.withNotes, empty.memos = nil, nil, nil, nil, nil
	empty.deadCode, empty.summaries = nil, nil
	return &empty
}

// held returns one of the states of s.opening, from disk if it went there.
func (s *Session) held(place **State) (*State, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if state := *place; state.shelf != nil {
		data, inputs, err := state.shelf.Load()
		if err != nil {
			return nil, fmt.Errorf("the graph of idle session %s cannot be read back from disk: %w; open the repository again", s.id, err)
		}
		*place = state.built(parse.Restore(state.Language, graph.New(data), inputs)).noted(state.notes, state.NotesFault)
	}
	return *place, nil
}

// forget drops all that a scan can make again, and reports whether there was any. It leaves
// alone a workspace that is being scanned.
func (w *workspace) forget() bool {
	select {
	case <-w.turn:
		defer w.release()
	default:
		return false
	}
	state := w.current.Load()
	if state == nil || state.result == nil || w.life.Err() != nil {
		return false
	}
	w.facts.Wait()
	w.current.Store(state.hollow())
	w.latest, w.stored, w.storedName, w.memos = nil, nil, "", newMemos(w.life)
	w.unprime()
	w.folder.Close()
	w.folder = source.NewFolder(w.root, w.bounds.allows, w.watch)
	return true
}
