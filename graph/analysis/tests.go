package analysis

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// isRegistration reports whether e only hands a handler to its router, under paths that are known but for a base.
//
//	router.GET("/users", listUsers)
func isRegistration(g *graph.Graph, e *graph.Edge) bool {
	if e.Kind != graph.References || g.Node(e.From).Is(graph.Test) {
		return false
	}
	routes := g.EntrypointsAt(e.To)
	return slices.ContainsFunc(routes, func(r graph.Entrypoint) bool {
		return r.File == g.Node(e.From).File || r.File == "" && g.Node(e.To).File == g.Node(e.From).File
	}) && !slices.ContainsFunc(routes, func(r graph.Entrypoint) bool {
		return r.Method == "" || strings.Contains(strings.TrimPrefix(r.Path, "…/"), "…")
	})
}

// Requesters tells which tests reach handlers only by their requests. It serves one query, on one goroutine.
type Requesters struct {
	g     *graph.Graph
	files map[string]bool
}

// NewRequesters starts a query.
func NewRequesters(g *graph.Graph) Requesters { return Requesters{g, map[string]bool{}} }

// Has reports whether a node is test code in a file that sends requests, itself or through
// helpers, and the handler of each is known.
func (r Requesters) Has(n graph.NodeID) bool {
	node := r.g.Node(n)
	if !node.Is(graph.Test) {
		return false
	}
	if _, decided := r.files[node.File]; !decided {
		r.files[node.File] = r.knows(node.File)
	}
	return r.files[node.File]
}

func (r Requesters) knows(file string) (sends bool) {
	seen := map[graph.NodeID]bool{}
	for queue := slices.Clone(r.g.InFile(file)); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] || !r.g.Node(n).Is(graph.Test) {
			continue
		}
		seen[n] = true
		for e := range r.g.Out(n) {
			switch {
			case e.Via == graph.ViaHTTP && e.Confidence == graph.Uncertain:
				return false
			case e.Via == graph.ViaHTTP:
				sends = true
			case (e.Kind == graph.Calls || e.Kind == graph.References) && e.Confidence != graph.Uncertain && r.g.Node(e.To).Is(graph.Test):
				queue = append(queue, e.To)
			}
		}
	}
	return sends
}

func searchTests(g *graph.Graph, starts []graph.NodeID, f Filter, maxDepth int) (found []Reached, deeper bool) {
	return NewWalk(g, graph.Backward, f).Routed(starts).s.search(starts, maxDepth)
}

// byRequests replaces the Requesters among what leads to some nodes with those that do so
// without the registration of a handler.
func byRequests(g *graph.Graph, found []Reached, starts []graph.NodeID, f Filter, maxDepth int) []Reached {
	if !slices.ContainsFunc(found, func(r Reached) bool { return isRegistration(g, r.Hop.Site) }) {
		return found
	}
	requesters := NewRequesters(g)
	f.SkipRegistrations = true
	run, _ := searchTests(g, starts, f, maxDepth)
	return append(slices.DeleteFunc(found, func(r Reached) bool { return requesters.Has(r.Node) }),
		slices.DeleteFunc(run, func(r Reached) bool { return !requesters.Has(r.Node) })...)
}
