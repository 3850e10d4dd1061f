package surface

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// maxHandlers is the most handlers that an ambiguous request is linked to.
const maxHandlers = 5

// Matcher matches the requests of a graph to its routes. While the routes of the next graph are
// the same, it does not compare a URL with them again. The zero Matcher is ready.
type Matcher struct {
	table  *routeTable
	known  map[call]*fitting
	tested map[call]*fitting // likewise, of the requests of tests
}

// call is what a request asks for.
type call struct{ method, url string }

// Match returns an edge from each request in g to the handlers of the routes that it fits.
// The edge is inferred if one handler fits best. It is uncertain if several do, if the host
// is a public one, or if a variable part of the URL would have to spell a constant.
//
// The function names the repository of a node, where g holds several; else it is nil.
func (m *Matcher) Match(ctx context.Context, g *graph.Graph, repository func(graph.NodeID) string) ([]graph.Edge, error) {
	if len(g.Requests()) == 0 {
		return nil, nil
	}
	repository = m.prepare(g, repository)
	var edges []graph.Edge
	seen, known := map[graph.Edge]bool{}, make(map[call]*fitting, len(m.known))
	var from *sender
	for _, r := range g.Requests() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := call{r.Method, r.URL}
		if known[c] = cmp.Or(known[c], m.known[c]); known[c] == nil {
			known[c] = m.table.fitting(c.method, urls.ParseTarget(c.url))
		}
		if from == nil || from.node != r.Node {
			from = &sender{g: g, node: r.Node, service: repository(r.Node)}
		}
		handlers, confidence := m.handlers(from, known[c])
		for _, handler := range handlers {
			e := graph.Edge{From: r.Node, To: handler, Site: r.Site, Kind: graph.Calls, Confidence: confidence, Reason: graph.OverHTTP, Via: graph.ViaHTTP}
			if !seen[e] {
				seen[e], edges = true, append(edges, e)
			}
		}
	}
	m.known = known
	return edges, nil
}

// prepare makes the table that of a graph's routes. It returns repository, or what stands for a nil one.
func (m *Matcher) prepare(g *graph.Graph, repository func(graph.NodeID) string) func(graph.NodeID) string {
	if repository == nil {
		repository = func(graph.NodeID) string { return "" }
	}
	if routes := servedBy(g, repository); m.table == nil || !slices.Equal(routes, m.table.routes) {
		*m = Matcher{table: newRouteTable(routes)}
	}
	return repository
}

// handlers chooses among the routes of the service that the host names, or else among all.
func (m *Matcher) handlers(from *sender, to *fitting) ([]graph.NodeID, graph.Confidence) {
	handlers, doubtful := m.choose(from, to, func(s *spelling) []int {
		if to.public { // it may name a repository, but no folder
			return s.byService[to.service]
		}
		return s.byName[to.service]
	})
	if handlers == nil {
		handlers, doubtful = m.choose(from, to, func(s *spelling) []int { return s.routes })
		doubtful = doubtful || to.public
	}
	if doubtful || len(handlers) > 1 {
		return handlers, graph.Uncertain
	}
	return handlers, graph.Inferred
}

// choose returns the first few handlers that fit best, of some of the routes of each spelling.
func (m *Matcher) choose(from *sender, to *fitting, among func(*spelling) []int) (handlers []graph.NodeID, doubtful bool) {
	type group struct {
		service string
		partial bool
	}
	var top urls.Fit
	competes := func(f *fit) bool { return f.Tier() == top.Tier() || f.Usual && f.Guessed == top.Guessed }
	best, last := map[group]*fit{}, len(to.fits)-1
	for at, number := range inOrder(to.fits, among) {
		f, route := to.fits[at], &m.table.routes[number]
		if f.rank > to.fits[last].rank || len(handlers) == maxHandlers {
			break
		}
		if from.isBehind(route) {
			continue
		}
		if handlers == nil {
			for top = f.Fit; !competes(to.fits[last]); {
				last--
			}
		}
		own := group{route.service, f.Partial}
		best[own] = cmp.Or(best[own], f)
		if competes(f) && compareWithinService(best[own], f) == 0 && !slices.Contains(handlers, route.handler) {
			handlers, doubtful = append(handlers, route.handler), doubtful || f.Guessed || route.unresolved
		}
	}
	return handlers, doubtful
}

// inOrder yields some routes of each fit, with its position: the best first, and equals by their numbers.
func inOrder(fits []*fit, among func(*spelling) []int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		type queue struct {
			at     int
			routes []int
		}
		var equals []queue
		for at, f := range fits {
			if routes := among(f.spelling); len(routes) > 0 {
				equals = append(equals, queue{at, routes})
			}
			if at+1 < len(fits) && fits[at+1].rank == f.rank {
				continue
			}
			byFirst := func(a, b queue) int { return a.routes[0] - b.routes[0] }
			for slices.SortFunc(equals, byFirst); len(equals) > 0; {
				q := equals[0]
				if !yield(q.at, q.routes[0]) {
					return
				}
				if equals, q.routes = equals[1:], q.routes[1:]; len(q.routes) > 0 {
					i, _ := slices.BinarySearchFunc(equals, q, byFirst)
					equals = slices.Insert(equals, i, q)
				}
			}
		}
	}
}

// sender is a node that makes requests.
type sender struct {
	g       *graph.Graph
	node    graph.NodeID
	service string
	callers map[graph.NodeID]bool // found when first needed
}

// isBehind reports whether the handler of a route leads to the sender. Such a service passes
// the request on to another that has the same path; it does not ask itself.
func (s *sender) isBehind(route *served) bool {
	if route.service != s.service {
		return false
	}
	if s.callers == nil {
		s.callers = map[graph.NodeID]bool{s.node: true}
		for _, caller := range analysis.Closure(s.g, analysis.WithConstructors(s.g, s.node), graph.Backward, analysis.Filter{MinConfidence: graph.Inferred, SkipTests: true}) {
			s.callers[caller.Node] = true
		}
	}
	return s.callers[route.handler]
}
