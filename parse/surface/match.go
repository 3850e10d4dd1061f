package surface

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// maxHandlers is the most handlers that an ambiguous request is linked to.
const maxHandlers = 5

// served is a route that requests may reach.
type served struct {
	*graph.Entrypoint
	path    urls.Pattern
	service string
}

// answers reports whether the route takes a method, which is empty if it may be any.
func (s *served) answers(method string) bool {
	return method == "" || s.Method == anyMethod || s.Method == method || method == http.MethodHead && s.Method == http.MethodGet
}

type candidate struct {
	*served
	urls.Fit
}

type matcher struct {
	data *graph.Data
	// byConstant holds each route under each of its constant segments.
	byConstant map[string][]*served
	indexed    func() *graph.Graph
	repository func(graph.NodeID) string
}

// Match returns an edge from each request in data to the handlers of the routes that it fits.
// The edge is inferred if one handler fits best. It is uncertain if several do, if the host
// is a public one, or if a variable part of the URL would have to spell a constant.
//
// The function names the repository of a node, where data holds several; else it is nil.
func Match(data *graph.Data, repository func(graph.NodeID) string) []graph.Edge {
	if len(data.Requests) == 0 {
		return nil
	}
	if repository == nil {
		repository = func(graph.NodeID) string { return "" }
	}
	m := &matcher{data, map[string][]*served{}, sync.OnceValue(func() *graph.Graph { return graph.New(*data) }), repository}
	for i := range data.Entrypoints {
		m.addRoute(&data.Entrypoints[i])
	}
	var edges []graph.Edge
	seen := map[graph.Edge]bool{}
	for _, r := range data.Requests {
		handlers, confidence := m.handlers(r)
		for _, handler := range handlers {
			e := graph.Edge{From: r.Node, To: handler, Site: r.Site, Kind: graph.Calls, Confidence: confidence, Reason: graph.OverHTTP}
			if !seen[e] {
				seen[e], edges = true, append(edges, e)
			}
		}
	}
	return edges
}

// subtreeFrameworks holds the names of those whose "/static/" also serves "/static/a".
var subtreeFrameworks = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, f := range all.Frameworks {
		if f.SlashMatchesSubtree {
			names[f.Name] = true
		}
	}
	return names
})

func (m *matcher) addRoute(e *graph.Entrypoint) {
	if e.Method == "" || m.data.Nodes[e.Node].Kind == graph.Proxy {
		return
	}
	path := e.Path
	if strings.HasSuffix(path, "/") && subtreeFrameworks()[e.Framework] {
		path += "*"
	}
	if strings.Contains(e.Description, untracedRouter) {
		path = urls.Gap + path
	}
	route := &served{e, urls.ParseRoute(path), m.repository(e.Node)}
	for _, s := range route.path.Segments {
		if list := m.byConstant[s.Before]; !s.Variable && (len(list) == 0 || list[len(list)-1] != route) {
			m.byConstant[s.Before] = append(list, route)
		}
	}
}

// candidates returns the routes that a request fits, the best first.
func (m *matcher) candidates(r graph.Request, to urls.Target) []candidate {
	var found []candidate
	tried := map[*served]bool{}
	for _, s := range to.Segments {
		for _, route := range m.byConstant[s.Before] {
			if tried[route] || !route.answers(r.Method) {
				continue
			}
			tried[route] = true
			if f, ok := to.Fits(route.path); ok {
				found = append(found, candidate{route, f})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Or(a.Tier()-b.Tier(), compareWithinService(a, b, r)) })
	return found
}

// compareWithinService puts first the route that a router would choose.
func compareWithinService(a, b candidate, r graph.Request) int {
	loose := func(c candidate) (n int) {
		if c.Rest {
			n += 2
		}
		if r.Method != "" && c.Method != r.Method {
			n++
		}
		return n
	}
	return cmp.Or(cmp.Compare(b.Constants, a.Constants), loose(a)-loose(b))
}

func (m *matcher) handlers(r graph.Request) ([]graph.NodeID, graph.Confidence) {
	to := urls.ParseTarget(r.URL)
	found := m.withoutLoops(r, m.candidates(r, to))
	isNamed := func(c candidate) bool { return urls.NamesService(to.Host, m.serviceOf(c, to.Host)) }
	named := slices.ContainsFunc(found, isNamed)
	if named {
		found = slices.DeleteFunc(found, func(c candidate) bool { return !isNamed(c) })
	}

	var handlers []graph.NodeID
	doubtful := !named && urls.IsPublic(to.Host)
	type group struct {
		service string
		partial bool
	}
	best := map[group]candidate{}
	for _, c := range found {
		own := group{c.service, c.Partial}
		if _, known := best[own]; !known {
			best[own] = c
		}
		competes := c.Tier() == found[0].Tier() || c.Usual && c.Guessed == found[0].Guessed
		if competes && compareWithinService(best[own], c, r) == 0 && !slices.Contains(handlers, c.Node) {
			handlers = append(handlers, c.Node)
			doubtful = doubtful || c.Guessed || strings.Contains(c.Description, unresolvedHandler)
		}
	}
	if doubtful || len(handlers) > 1 {
		return handlers[:min(len(handlers), maxHandlers)], graph.Uncertain
	}
	return handlers, graph.Inferred
}

// serviceOf returns the folder around a route's handler that a host names, or else its repository.
func (m *matcher) serviceOf(c candidate, host string) string {
	folders := strings.Split(m.data.Nodes[c.Node].File, "/")
	for _, folder := range folders[:min(len(folders)-1, 2)] { // billing/, or services/billing/
		if !urls.IsPublic(host) && urls.NamesService(host, folder) {
			return folder
		}
	}
	return c.service
}

// withoutLoops drops the routes whose handler leads to the request. Such a service passes
// the request on to another that has the same path; it does not ask itself.
func (m *matcher) withoutLoops(r graph.Request, found []candidate) []candidate {
	var callers map[graph.NodeID]bool
	return slices.DeleteFunc(found, func(c candidate) bool {
		if c.service != m.repository(r.Node) {
			return false
		}
		if callers == nil {
			callers = map[graph.NodeID]bool{r.Node: true}
			reached, _ := analysis.Reach(m.indexed(), r.Node, graph.Backward, analysis.Filter{MinConfidence: graph.Inferred, SkipTests: true}, 0)
			for _, caller := range reached {
				callers[caller.Node] = true
			}
		}
		return callers[c.Node]
	})
}
