package session

import (
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Alone returns a state of a session as a system of one.
func Alone(s *Session, state *State) *Joined {
	return &Joined{Overlay: state.Overlay(), Members: System{{Session: s}}, states: []*State{state}}
}

// Repository is the text files of one member of a Joined.
type Repository struct {
	*Texts
	State  *State
	Prefix string // of its ids and paths in the joined graph
}

func (j *Joined) prefix(member int) string {
	if member == 0 {
		return ""
	}
	return j.Members[member].Prefix()
}

// Repositories returns each member's text files.
func (j *Joined) Repositories(ctx context.Context) ([]Repository, error) {
	all := make([]Repository, len(j.states))
	for i, state := range j.states {
		texts, err := j.Members[i].Texts(ctx, state)
		if err != nil {
			return nil, err
		}
		all[i] = Repository{texts, state, j.prefix(i)}
	}
	return all, nil
}

// PathsOf returns those of all the text files of some repositories, as their joined graph spells them.
func PathsOf(repositories []Repository) []string {
	paths := slices.Clip(repositories[0].Paths())
	for _, r := range repositories[1:] {
		for _, path := range r.Paths() {
			paths = append(paths, r.Prefix+path)
		}
	}
	return paths
}

// Foreign returns the symbols that have the word of a name in the members after the first, as
// nodes for the joined graph.
func (j *Joined) Foreign(ctx context.Context, name string) (symbols []*graph.Node, err error) {
	for i := 1; i < len(j.states); i++ {
		code, err := j.states[i].Code(ctx)
		if err != nil {
			return nil, err
		}
		for _, n := range code.Named(name) {
			symbols = append(symbols, renamed(n, j.prefix(i)+n.ID, j.prefix(i)+n.File))
		}
	}
	return symbols, nil
}

func renamed(n *graph.Node, id, file string) *graph.Node {
	other := *n
	other.ID, other.File = id, file
	return &other
}

// memberOf splits a path of the joined graph.
func (j *Joined) memberOf(path string) (member int, own string) {
	qualifier, rest, _ := strings.Cut(path, "/")
	if name, marked := strings.CutPrefix(qualifier, ForeignMark); marked && j.places[name] > 0 {
		return j.places[name], rest
	}
	return 0, path
}

// Found is Code.WithKin for a node of the joined graph, in that graph's ids and paths, and in no order.
func (j *Joined) Found(ctx context.Context, n *graph.Node) (*Found, error) {
	home, path := j.memberOf(n.File)
	all := &Found{}
	for _, link := range j.links {
		code := link()
		if target := code.Declares(j.Members[home].Name+"/"+path, graph.Within(n.ID)); target != nil {
			found, err := code.Of(ctx, target)
			if err != nil {
				return nil, err
			}
			found.Unresolved, found.Cut = nil, 0 // each member has them too
			merge(all, found, func(path string) string {
				name, own, _ := strings.Cut(path, "/")
				return j.prefix(j.places[name]) + own
			}, j.holder)
		}
	}
	for i, state := range j.states {
		code, err := state.Code(ctx)
		if err != nil {
			return nil, err
		}
		target := &graph.Node{Name: n.Name}
		if i == home {
			target = renamed(n, strings.TrimPrefix(n.ID, j.prefix(i)), path)
		}
		found, err := code.WithKin(ctx, target)
		if err != nil || len(j.states) == 1 {
			return found, err
		}
		for _, nodes := range [][]*graph.Node{found.Kin, found.Sharing} {
			for k, other := range nodes {
				nodes[k] = renamed(other, j.prefix(i)+other.ID, j.prefix(i)+other.File)
			}
		}
		for k, u := range found.Related {
			found.Related[k].Target = renamed(u.Target, j.prefix(i)+u.Target.ID, j.prefix(i)+u.Target.File)
		}
		all.Kin, all.Sharing = append(all.Kin, found.Kin...), append(all.Sharing, found.Sharing...)
		merge(all, found, func(path string) string { return j.prefix(i) + path }, j.holder)
	}
	return all, nil
}

// holder returns the node of the joined graph that one of another graph is, given its file here.
func (j *Joined) holder(n *graph.Node, file string) *graph.Node {
	g := j.Graph()
	nodes := g.InFile(file)
	if i := slices.IndexFunc(nodes, func(own graph.NodeID) bool { return graph.Within(g.Node(own).ID) == graph.Within(n.ID) }); i >= 0 {
		return g.Node(nodes[i])
	}
	return g.Node(nodes[0])
}

// merge adds to all what more says of the places that all has no use or declaration at.
func merge(all, more *Found, pathOf func(string) string, holderOf func(*graph.Node, string) *graph.Node) {
	all.AnyCase = all.AnyCase || more.AnyCase
	settled := map[graph.Place]bool{}
	for _, u := range all.Uses {
		settled[u.Place] = true
	}
	for _, at := range all.Declarations {
		settled[at] = true
	}
	places := func(into *[]graph.Place, from []graph.Place) {
		for _, at := range from {
			if at.File = pathOf(at.File); !settled[at] {
				*into = append(*into, at)
			}
		}
	}
	uses := func(into *[]graph.Use, from []graph.Use) {
		for _, u := range from {
			if u.File = pathOf(u.File); !settled[u.Place] {
				u.Holder, u.Within = holderOf(u.Holder, u.File), nil
				*into = append(*into, u)
			}
		}
	}
	uses(&all.Uses, more.Uses)
	uses(&all.Related, more.Related)
	uses(&all.Unresolved, more.Unresolved)
	places(&all.Declarations, more.Declarations)
	places(&all.Namesakes, more.Namesakes)
	all.Cut += more.Cut
}
