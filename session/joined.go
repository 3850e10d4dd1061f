package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/join"
)

// Joined is the repositories of a System as one graph, at one moment. It never changes.
// The ids and paths of every member but the first start with its Prefix.
type Joined struct {
	*notes.Overlay
	Members System   // without any that overlaps another
	Notices []string // what was not joined, and why

	states []*State
}

// Lines is State.Lines, for a path of any member.
func (j *Joined) Lines(path string) ([]string, error) {
	for i, m := range j.Members {
		if rest, ok := strings.CutPrefix(path, m.Prefix()); ok && i > 0 {
			return j.states[i].Lines(rest)
		}
	}
	return j.states[0].Lines(path)
}

// Expand turns a name that a member qualifies, such as @gin/Context.JSON, into an id of the
// graph. It leaves any other name as it is.
func (j *Joined) Expand(name string) (string, error) {
	m, rest, qualified, err := j.Members.Split(name)
	if !qualified {
		return name, err
	}
	i := slices.Index(j.Members, m)
	g := j.states[i].Graph()
	n, err := g.Find(rest)
	switch {
	case err != nil:
		return "", fmt.Errorf("in %s, %w (put %s before each)", m.Name, err, m.Prefix())
	case i == 0 || g.Node(n).Kind == graph.Proxy:
		return g.Node(n).ID, nil
	}
	return m.Prefix() + g.Node(n).ID, nil
}

// joiner keeps the work of joining some sessions, for as long as they are all open and in use.
type joiner struct {
	meter
	sessions []*Session // sorted by id
	earlier  bool       // it serves the earlier side of comparisons
	life     context.Context
	cancel   context.CancelFunc
	left     atomic.Pointer[joining] // the last whose caller stopped waiting

	// turn holds a token while nobody joins. Whoever takes it may use what follows.
	turn     chan struct{}
	programs map[*parse.Result]join.Program
	linked   *join.Linked
	latest   *Joined
}

// joining is one update of a joiner.
type joining struct {
	states []*State
	stop   context.CancelFunc
}

// Join returns the system as one graph, in which its first session has a given state and
// the others their present ones. The context is treated as for a scan.
func (sys System) Join(ctx context.Context, own *State) (*Joined, error) {
	return sys.join(ctx, own, false)
}

// Compare is the package's Compare for two states of the first session, each joined to the
// present states of the others. So only that session's code differs.
func (sys System) Compare(ctx context.Context, before, after *State) (*Comparison, *Joined, error) {
	c, err := Compare(ctx, before, after)
	if err != nil {
		return nil, nil, err
	}
	later, err := sys.join(ctx, c.Later, false)
	if err != nil {
		return nil, nil, err
	}
	earlier, err := sys.join(ctx, c.Earlier, true)
	if err != nil {
		return nil, nil, err
	}
	c.Comparison = diff.Compare(earlier.Graph(), later.Graph())
	return c, later, nil
}

func (sys System) join(ctx context.Context, own *State, earlier bool) (*Joined, error) {
	wanted := &Joined{Members: System{sys[0]}, states: []*State{own}}
	for _, m := range sys[1:] {
		state, err := m.State(ctx)
		if err != nil {
			return nil, fmt.Errorf("session %s cannot be joined: %w", m.ID(), err)
		}
		if i := slices.IndexFunc(wanted.states, func(s *State) bool { return s.covers(state) || state.covers(s) }); i >= 0 {
			wanted.Notices = append(wanted.Notices, fmt.Sprintf("%s is not joined, since it shares files with %s.", m.Root(), wanted.Members[i].Root()))
			continue
		}
		if state.Unsettled != "" {
			wanted.Notices = append(wanted.Notices, m.Root()+": "+state.Unsettled)
		}
		wanted.Members, wanted.states = append(wanted.Members, m), append(wanted.states, state)
	}
	if len(wanted.states) == 1 {
		wanted.Overlay = own.Overlay()
		return wanted, nil
	}

	j, root := sys[0].registry.joinerFor(wanted.Members, earlier), sys[0].Root()
	return j.run(ctx, root, wanted, j.update)
}

// run gives update the turn. A join that nobody waits for, of code that has since changed,
// is stopped first: what made it slow may be gone.
func (j *joiner) run(ctx context.Context, root string, wanted *Joined, update func(context.Context, *Joined) (*Joined, error)) (*Joined, error) {
	if left := j.left.Load(); left != nil && !slices.EqualFunc(left.states, wanted.states, func(a, b *State) bool { return a.result.SameGraph(b.result) }) {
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
		for _, s := range j.sessions { // the registry may have forgotten j by the time that one closes
			defer context.AfterFunc(s.life, stop)()
		}
		failure = guarded(root, func() (err error) {
			wanted, err = update(working, wanted)
			return err
		})
	}()
	if err := j.await(ctx, root, done); err != nil {
		j.left.Store(mine)
		return nil, err
	}
	if errors.Is(failure, context.Canceled) {
		return nil, errors.New("a session was closed while it was being joined; ask again")
	}
	return wanted, failure
}

// covers reports whether s holds files of a repository that lies within its own.
func (s *State) covers(inner *State) bool {
	folder, err := filepath.Rel(s.Root, inner.Root)
	return err == nil && filepath.IsLocal(folder) && slices.ContainsFunc(s.result.Graph.Files(), func(f graph.SourceFile) bool {
		return strings.HasPrefix(f.Path, filepath.ToSlash(folder)+"/")
	})
}

func (r *Registry) joinerFor(system System, earlier bool) *joiner {
	var sessions []*Session
	for _, m := range system {
		sessions = append(sessions, m.Session)
	}
	slices.SortFunc(sessions, func(a, b *Session) int { return strings.Compare(a.id, b.id) })
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.joiners {
		if j.earlier == earlier && slices.Equal(j.sessions, sessions) {
			return j
		}
	}
	j := &joiner{sessions: sessions, earlier: earlier, turn: make(chan struct{}, 1)}
	j.life, j.cancel = context.WithCancel(context.Background())
	j.set(Progress{Phase: parse.Linking})
	j.turn <- struct{}{}
	if slices.ContainsFunc(sessions, func(s *Session) bool { return !slices.Contains(r.sessions, s) }) {
		j.cancel()
		return j
	}
	// It takes the place of those that were made before its last member was opened.
	r.joiners = append(slices.DeleteFunc(r.joiners, func(old *joiner) bool {
		return old.earlier == earlier && !slices.ContainsFunc(old.sessions, func(s *Session) bool { return !slices.Contains(sessions, s) })
	}), j)
	return j
}

// unjoin forgets every join of a session. With stop, it also ends those that are under way.
func (r *Registry) unjoin(s *Session, stop bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.joiners = slices.DeleteFunc(r.joiners, func(j *joiner) bool {
		has := slices.Contains(j.sessions, s)
		if has && stop {
			j.cancel()
		}
		return has
	})
}

// update fills in the graph of wanted, or returns an equal that has it. The caller has the turn.
func (j *joiner) update(ctx context.Context, wanted *Joined) (*Joined, error) {
	sameCode := func(a, b *State) bool {
		return a.result.SameGraph(b.result) && maps.Equal(a.config, b.config) && a.notes.Revision == b.notes.Revision && a.Unsettled == b.Unsettled
	}
	if last := j.latest; last != nil && slices.Equal(last.Members, wanted.Members) && slices.EqualFunc(last.states, wanted.states, sameCode) {
		return last, nil
	}
	programs, kept := map[string]join.Program{}, map[*parse.Result]join.Program{}
	repositories := make([]join.Repository, len(wanted.states))
	for i, state := range wanted.states {
		m := wanted.Members[i]
		if repositories[i] = (join.Repository{Name: m.Name, Data: new(state.Graph().Data())}); i > 0 {
			repositories[i].Prefix = m.Prefix()
		}
		program, err := j.program(ctx, m.Session, state)
		if errors.Is(err, parse.ErrChanged) {
			wanted.Notices = append(wanted.Notices, fmt.Sprintf("Imports to and from %s are not followed: %v. Open it with ref, or live.", m.Name, err))
			continue
		} else if err != nil {
			return nil, err
		}
		programs[m.Name], kept[state.result] = program, program
	}
	linked, err := join.Link(ctx, programs, j.linked)
	if err != nil {
		return nil, err
	}
	merged := join.Merge(repositories, linked)
	wanted.Notices = slices.Concat(wanted.Notices, linked.Notices, wanted.addLinks(merged, repositories))
	var apart []string
	for _, i := range merged.Apart() {
		apart = append(apart, wanted.Members[i].Name)
	}
	if apart != nil {
		wanted.Notices = append(wanted.Notices, fmt.Sprintf("No import, request or link leads to or from %.300s. "+
			"Open a library at the folder of its manifest; declare other ties in .trailmark/links.toml.", strings.Join(apart, " or ")))
	}
	wanted.Overlay = notes.NewOverlay(graph.New(merged.Data), wanted.states[0].notes.Notes)
	j.programs, j.linked, j.latest = kept, linked, wanted
	return wanted, nil
}

// program returns the facts of a state: the same pointers while its code is the same, so
// that the linker knows what it need not do again.
func (j *joiner) program(ctx context.Context, s *Session, state *State) (join.Program, error) {
	for result, program := range j.programs {
		if result.SameGraph(state.result) {
			return program, nil
		}
	}
	if len(state.result.Graph.Files()) == 0 { // a revision from before any code
		return join.Program{}, nil
	}
	files, release, err := state.files()
	if err != nil {
		return join.Program{}, err
	}
	defer release()
	return state.result.Program(ctx, files, s.workspace.facts)
}

// addLinks adds the edges that each member's links.toml declares to the others.
func (j *Joined) addLinks(merged *join.Merged, repositories []join.Repository) (problems []string) {
	graphs := make([]*graph.Graph, len(repositories)) // numbered as they were merged
	for i, r := range repositories {
		graphs[i] = graph.New(*r.Data)
	}
	definitions := func(i int, name string) (found []graph.NodeID) {
		g := graphs[i]
		for _, n := range g.Matches(name) {
			if g.Node(n).Kind != graph.Proxy {
				found = append(found, merged.Position(i, n))
			}
		}
		return found
	}
	for own, state := range j.states {
		links, faults := state.config.LinksAcross(state.Graph(), func(name string) []graph.NodeID {
			if m, rest, qualified, _ := j.Members.Split(name); qualified {
				return definitions(slices.Index(j.Members, m), rest)
			}
			found := definitions(own, name)
			for i, isOwn := 0, found != nil; i < len(j.states) && !isOwn; i++ {
				found = append(found, definitions(i, name)...)
			}
			return found
		})
		for _, l := range links {
			l.Dynamic = merged.Nodes[l.To].Is(graph.Abstract) && (l.Kind == graph.Calls || l.Kind == graph.References)
			merged.Declared[len(merged.Edges)], merged.Edges = l.Description, append(merged.Edges, l.Edge)
		}
		for _, fault := range faults[:min(len(faults), 2)] {
			problems = append(problems, j.Members[own].Prefix()+fault+".")
		}
	}
	return problems
}
