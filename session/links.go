package session

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/join"
)

// addLinks returns the graph that some graphs were last joined to, with the edges that each
// member's links.toml declares to the others. It adds to joined.Tied.
func (j *Joined) addLinks(ctx context.Context, graphs *join.Joiner, joined *join.Joined) (_ *graph.Graph, problems []string, _ error) {
	x, ends := joined.Graph.Extend(), &linkEnds{j, graphs, joined.Graph, sync.OnceValue(j.byFileName), map[string][]graph.NodeID{}}
	for own, state := range j.states {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		links, faults := state.config.LinksAcross(state.Graph(), func(name string) []graph.NodeID { return ends.find(own, name) })
		for _, l := range links {
			l.Dynamic = joined.Graph.Node(l.To).Is(graph.Abstract) && (l.Kind == graph.Calls || l.Kind == graph.References)
			x.Declare(l.Edge, l.Description)
			if from, to := graphs.Owner(l.From), graphs.Owner(l.To); from != to {
				joined.Tied[from], joined.Tied[to] = true, true
			}
		}
		for _, fault := range faults[:min(len(faults), 2)] {
			problems = append(problems, j.Members[own].Prefix()+fault+".")
		}
	}
	return x.Graph(), problems, nil
}

// linkEnds finds the definitions that the ends of links name, as nodes of the joined graph.
type linkEnds struct {
	*Joined
	graphs     *join.Joiner
	graph      *graph.Graph
	byFileName func() map[string][]int
	anywhere   map[string][]graph.NodeID
}

// find reads a name for the member at a position: in the member that qualifies it, else in
// that one, else in all.
func (e *linkEnds) find(own int, name string) []graph.NodeID {
	if i, rest, qualified, _ := e.split(name); qualified {
		return e.in(i, rest)
	}
	if found := e.in(own, name); found != nil {
		return found
	}
	found, known := e.anywhere[name]
	if !known {
		for _, i := range e.mayHave(name) {
			found = append(found, e.in(i, name)...)
		}
		e.anywhere[name] = found
	}
	return found
}

func (e *linkEnds) in(i int, name string) (found []graph.NodeID) {
	g := e.states[i].Graph()
	for _, n := range g.Matches(name) {
		if g.Node(n).Kind != graph.Proxy {
			found = append(found, e.graphs.Position(e.Members[i].Name, n))
		}
	}
	return found
}

// mayHave returns the positions of the members in which a name may match. It ends as an id
// does, or else as a path does, perhaps with a line.
func (e *linkEnds) mayHave(name string) []int {
	file := path.Base(strings.ReplaceAll(name, `\`, "/"))
	members := slices.Concat(e.byFileName()[file], e.byFileName()[file[:max(strings.LastIndexByte(file, ':'), 0)]])
	for _, n := range e.graph.Named(name) {
		if e.graph.Node(n).Kind != graph.Proxy {
			members = append(members, e.places[e.graphs.Owner(n)])
		}
	}
	slices.Sort(members)
	return slices.Compact(members)
}

// byFileName returns the positions of the members, by the last part of the path of each of their files.
func (j *Joined) byFileName() map[string][]int {
	members := map[string][]int{}
	for i, state := range j.states {
		for _, f := range state.Graph().Files() {
			members[path.Base(f.Path)] = append(members[path.Base(f.Path)], i)
		}
	}
	return members
}
