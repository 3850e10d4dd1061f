package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/join"
	"github.com/trailmark-mcp/trailmark/parse/uses"
)

// joiner keeps the work of joining some sessions, for as long as they are all open and in use.
type joiner struct {
	meter
	sessions map[*Session]bool
	earlier  bool // it serves the earlier side of comparisons
	life     context.Context
	cancel   context.CancelFunc
	left     atomic.Pointer[joining] // the last whose caller stopped waiting

	// turn holds a token while nobody joins. Whoever takes it may use what follows.
	turn chan struct{}
	joinWork
}

// joinWork is what one join leaves for the next.
type joinWork struct {
	graphs   *join.Joiner
	programs map[*graph.Graph]*join.Program // by the graph that was scanned
	last     *Joined
}

// joining is one update of a joiner.
type joining struct {
	states []*State
	stop   context.CancelFunc
}

// run gives update the turn. Cancelling ctx stops it. One that outlasts a deadline goes on,
// until the next finds that its code has changed: what made it slow may be gone.
func (j *joiner) run(ctx context.Context, root string, wanted *Joined, update func(context.Context, *Joined) (*Joined, error)) (*Joined, error) {
	if left := j.left.Load(); left != nil && !sameGraphs(left.states, wanted.states) {
		left.stop()
	}
	if err := j.await(ctx, root, j.turn); err != nil {
		return nil, err
	}
	j.left.Store(nil)
	working, stop := context.WithCancel(j.life)
	mine, done := &joining{wanted.states, stop}, make(chan struct{})
	var failure error
	go func() {
		defer close(done)
		defer stop()
		defer func() { j.turn <- struct{}{} }()
		for s := range j.sessions { // the registry may have forgotten j by the time that one closes
			defer context.AfterFunc(s.life, stop)()
		}
		failure = guarded(root, func() (err error) {
			wanted, err = update(working, wanted)
			return err
		})
	}()
	if err := j.await(ctx, root, done); errors.Is(err, context.Canceled) {
		stop()
		return nil, err
	} else if err != nil {
		j.left.Store(mine)
		return nil, err
	}
	if errors.Is(failure, context.Canceled) {
		return nil, errors.New("a session was closed while it was being joined; ask again")
	}
	return wanted, failure
}

// sameGraphs reports whether two lists have states of the same code, in any order.
func sameGraphs(a, b []*State) bool {
	scanned := func(states []*State) map[*graph.Graph]bool {
		graphs := make(map[*graph.Graph]bool, len(states))
		for _, s := range states {
			graphs[s.result.Graph] = true
		}
		return graphs
	}
	return maps.Equal(scanned(a), scanned(b))
}

func (r *Registry) joinerFor(system System, earlier bool) *joiner {
	sessions := make(map[*Session]bool, len(system))
	for _, m := range system {
		sessions[m.Session] = true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.joiners {
		if j.earlier == earlier && maps.Equal(j.sessions, sessions) {
			return j
		}
	}
	j := &joiner{sessions: sessions, earlier: earlier, turn: make(chan struct{}, 1), joinWork: joinWork{graphs: new(join.Joiner)}}
	j.life, j.cancel = context.WithCancel(context.Background())
	j.set(Progress{Phase: parse.Linking})
	j.turn <- struct{}{}
	open := 0
	for _, s := range r.sessions {
		if sessions[s] {
			open++
		}
	}
	if open < len(sessions) {
		j.cancel()
		return j
	}
	// It takes the place of those that were made before its last member was opened, and goes on from one.
	r.joiners = append(slices.DeleteFunc(r.joiners, func(old *joiner) bool {
		if old.earlier != earlier || !j.includes(old) {
			return false
		}
		select {
		case <-old.turn:
			if len(old.programs) > len(j.programs) {
				j.joinWork, old.joinWork = old.joinWork, j.joinWork
			}
			old.turn <- struct{}{}
		default:
		}
		return true
	}), j)
	return j
}

func (j *joiner) includes(other *joiner) bool {
	for s := range other.sessions {
		if !j.sessions[s] {
			return false
		}
	}
	return true
}

// unjoin forgets every join of a session. With stop, it also ends those that are under way.
func (r *Registry) unjoin(s *Session, stop bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.joiners = slices.DeleteFunc(r.joiners, func(j *joiner) bool {
		if j.sessions[s] && stop {
			j.cancel()
		}
		return j.sessions[s]
	})
}

// update fills in the graph of wanted, or returns an equal that has it. The caller has the turn.
func (j *joiner) update(ctx context.Context, wanted *Joined) (*Joined, error) {
	sameCode := func(a, b *State) bool {
		return a == b || a.result.SameGraph(b.result) && maps.Equal(a.config, b.config) && a.notes.Revision == b.notes.Revision && a.Unsettled == b.Unsettled
	}
	if last := j.last; last != nil && slices.Equal(last.Members, wanted.Members) && slices.EqualFunc(last.states, wanted.states, sameCode) {
		return last, nil
	}
	repositories, err := j.repositories(ctx, wanted)
	if err != nil {
		return nil, err
	}
	joined, err := j.graphs.Join(ctx, repositories)
	if err != nil {
		return nil, err
	}
	g, problems, err := wanted.addLinks(ctx, j.graphs, joined)
	if err != nil {
		return nil, err
	}
	wanted.Notices = slices.Concat(wanted.Notices, joined.Notices, problems)
	var apart []string
	for _, m := range wanted.Members {
		if !joined.Tied[m.Name] {
			apart = append(apart, m.Name)
		}
	}
	if apart != nil {
		wanted.Notices = append(wanted.Notices, fmt.Sprintf("No import, request or link leads to or from %.300s. "+
			"Open a library at the folder of its manifest; declare other ties in .trailmark/links.toml.", strings.Join(apart, " or ")))
	}
	wanted.Overlay = notes.NewOverlay(g, wanted.states[0].notes.Notes)
	for _, state := range joined.Links {
		wanted.links = append(wanted.links, func() *Code { return uses.New(state) })
	}
	j.last = wanted
	return wanted, nil
}

// repositories returns the members of wanted, with their facts. Those stay the same pointers
// while the code is the same, so that the join knows what it need not do again.
func (j *joiner) repositories(ctx context.Context, wanted *Joined) ([]join.Repository, error) {
	repositories, programs := make([]join.Repository, len(wanted.states)), map[*graph.Graph]*join.Program{}
	wanted.places = make(map[string]int, len(repositories))
	for i, state := range wanted.states {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m, r := wanted.Members[i], &repositories[i]
		if *r = (join.Repository{Name: m.Name, Graph: state.Graph(), Program: j.programs[state.result.Graph]}); i > 0 {
			r.Prefix = m.Prefix()
		}
		wanted.places[m.Name] = i
		if r.Program == nil {
			program, err := state.program(ctx, m.workspace.facts)
			if errors.Is(err, parse.ErrChanged) {
				wanted.Notices = append(wanted.Notices, fmt.Sprintf("Imports to and from %s are not followed: %v. Open it with ref, or live.", m.Name, err))
				continue
			} else if err != nil {
				return nil, err
			}
			r.Program = &program
		}
		programs[state.result.Graph] = r.Program
	}
	j.programs = programs
	return repositories, nil
}

// program returns what the graph of s was linked from.
func (s *State) program(ctx context.Context, facts parse.Cache) (join.Program, error) {
	if len(s.result.Graph.Files()) == 0 { // a revision from before any code
		return join.Program{}, nil
	}
	files, release, err := s.files()
	if err != nil {
		return join.Program{}, err
	}
	defer release()
	return s.result.Program(ctx, files, facts)
}
