package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// namedRoute is what the name of a route stands for.
type namedRoute struct {
	path    string
	handler graph.NodeID
}

// unknownRequest is the callee of a request whose handler was not found.
const unknownRequest = "HTTP-request"

// suite links the requests of tests to the routes of their own repository.
type suite struct {
	*detector
	table *routeTable
	// known and earlier hold what each call fits, in this graph and in the one before.
	known, earlier map[call]*fitting
	registers      map[graph.NodeID]bool
	submits        map[graph.NodeID]bool
}

// linkTests gives an extension an edge for each request of a test: to its handlers, or else
// to an unresolved proxy. It does nothing in a repository that has no routes.
func (d *detector) linkTests(x *graph.Extension, m *Matcher, g *graph.Graph, observations []observe.Observation) {
	if len(observations) == 0 {
		return
	}
	if m.prepare(g, nil); len(m.table.routes) == 0 {
		return
	}
	s := &suite{d, m.table, make(map[call]*fitting, len(m.tested)), m.tested, map[graph.NodeID]bool{}, map[graph.NodeID]bool{}}
	uses, bases := clientUses(observations)
	linked := map[graph.Edge]bool{}
	for _, u := range uses {
		given := find(u.URL, u.Args)
		varies := slices.ContainsFunc(slices.Concat(given, find(u.Methods, u.Args)), func(a observe.Arg) bool { return a.Varies })
		if given == nil || find(u.Unless, u.Args) != nil || u.Superseded && varies || u.Assumed && !varies || !s.isSent(u) {
			continue
		}
		link := func(to graph.NodeID, c graph.Confidence, why graph.Reason) {
			if e := (graph.Edge{From: u.Node, To: to, Site: graph.Span(u.Span), Kind: graph.Calls, Confidence: c, Reason: why, Via: graph.ViaHTTP}); !linked[e] {
				linked[e] = true
				x.Link(e)
			}
		}
		for _, url := range s.urlsOf(u, bases) {
			if !u.Local && urls.IsPublic(urls.ParseTarget(url).Host) {
				continue
			}
			for _, method := range orEmpty(u.httpMethods()) {
				handlers, sure := s.handlers(call{method, url}, u)
				confidence := graph.Uncertain
				if sure && !s.hasOwnRoutes(u.Node) {
					confidence = graph.Inferred
				}
				for _, handler := range handlers {
					link(handler, confidence, graph.OverHTTP)
				}
				if handlers == nil && !s.isRefused(call{method, url}, u) {
					link(x.Unresolved(unknownRequest), graph.Uncertain, graph.UnknownKey)
				}
			}
		}
	}
	m.tested = s.known
}

// urlsOf returns the URLs of a test's request. A test client takes any from the root.
func (s *suite) urlsOf(u clientUse, bases map[routerID][]string) []string {
	all := s.program.urlsOf(u, bases)
	for i, url := range all {
		if u.Spell != nil {
			url = u.Spell(s.Nodes[u.Node].File, url)
		}
		if _, _, isNamed := framework.RouteIn(url); u.Local && !isNamed && !urls.HasHost(url) && !strings.HasPrefix(url, hole) {
			url = framework.Slashed.Join("/", url)
		}
		all[i] = strings.ReplaceAll(url, hole, urls.Gap)
	}
	return all
}

// isRefused reports whether a call that has no handler would have one with another method.
func (s *suite) isRefused(c call, u clientUse) bool {
	handlers, sure := s.handlers(call{"", c.url}, u)
	return handlers != nil && sure
}

// handlers returns those of the routes that a call fits best, and whether no guess was needed. There
// may be several without one, where the value of a variable decides: `/items/<int:id>`, `/items/<slug>`.
func (s *suite) handlers(c call, u clientUse) (handlers []graph.NodeID, sure bool) {
	name, rest, isNamed := framework.RouteIn(c.url)
	if !isNamed {
		handlers, sure = s.fitted(c)
		return s.fewest(handlers, sure, u)
	}
	sure = true
	for _, route := range s.names[name] {
		if rest == "" || rest == urls.Gap || strings.ContainsAny(rest[:1], "?#") {
			handlers = append(handlers, s.at(route, c.method)...)
			continue
		}
		more, fits := s.fitted(call{c.method, urls.Example(route.path) + rest})
		handlers, sure = append(handlers, more...), sure && fits
	}
	return s.fewest(handlers, sure, u)
}

// fewest returns the first few handlers of the application that is nearest to a test. Those
// of several files are rivals, of which it is not known which one is served.
func (s *suite) fewest(handlers []graph.NodeID, sure bool, u clientUse) ([]graph.NodeID, bool) {
	if len(handlers) > 1 {
		slices.SortFunc(handlers, s.Graph.Order)
		handlers = s.nearest(slices.Compact(handlers), s.Nodes[u.Node].File)
	}
	elsewhere := func(n graph.NodeID) bool { return s.Nodes[n].File != s.Nodes[handlers[0]].File }
	return handlers[:min(len(handlers), maxHandlers)], sure && len(handlers) <= maxHandlers && !slices.ContainsFunc(handlers, elsewhere)
}

// at returns the handler of a named route if it takes a method, or else those that do at the same path.
func (s *suite) at(route namedRoute, method string) (handlers []graph.NodeID) {
	for _, spelling := range s.table.byPath[route.path] {
		for _, number := range spelling.routes {
			if r := &s.table.routes[number]; spelling.answers(method) && !r.unresolved {
				handlers = append(handlers, r.handler)
			}
		}
	}
	if slices.Contains(handlers, route.handler) {
		return []graph.NodeID{route.handler}
	}
	return handlers
}

func (s *suite) fitted(c call) (handlers []graph.NodeID, sure bool) {
	if s.known[c] = cmp.Or(s.known[c], s.earlier[c]); s.known[c] == nil {
		s.known[c] = s.table.fitting(c.method, urls.ParseOwn(c.url))
	}
	fits := s.known[c].fits
	sure = true
	for _, f := range fits {
		if f.Tier() != fits[0].Tier() || compareWithinService(fits[0], f) != 0 {
			break
		}
		for _, number := range f.routes {
			if r := &s.table.routes[number]; !r.unresolved {
				handlers, sure = append(handlers, r.handler), sure && !f.Blind
			}
		}
	}
	return handlers, sure
}

// hasOwnRoutes reports whether a test, or the top-level code of its file, registers handlers.
// Its requests may then be for those.
func (s *suite) hasOwnRoutes(test graph.NodeID) bool {
	file := s.sourceOf(test)
	return slices.ContainsFunc([]graph.NodeID{test, file.module}, func(n graph.NodeID) bool {
		if _, known := s.registers[n]; !known {
			s.registers[n] = false
			for e := range s.Graph.Out(n) {
				if e.Kind == graph.Calls && s.Nodes[e.To].IsExternal() && file.book.rules[s.Nodes[e.To].Name] != nil && file.book.registersRoute(s.qualifiedName(e.To)) {
					s.registers[n] = true
				}
			}
		}
		return s.registers[n]
	})
}

func (b *rulebook) registersRoute(name string) bool {
	_, _, isClient := b.clientRuleFor(name)
	return !isClient && slices.ContainsFunc(b.rulesFor(name), func(r apiRule) bool {
		return r.Role == framework.Routes && r.Path != "" && !r.has(framework.OnlyRouters)
	})
}

// isSent reports whether a request is sent, and is not just the argument of a handler that the test calls itself.
// It is if the test that builds it, a helper of that, or a caller calls something that sends.
func (s *suite) isSent(u clientUse) bool {
	if u.SentBy == "" {
		return true
	}
	var submits func(n graph.NodeID) bool
	submits = func(n graph.NodeID) bool {
		if _, known := s.submits[n]; !known {
			s.submits[n] = false
			for e := range s.Graph.Out(n) {
				if to := s.Nodes[e.To]; e.Kind == graph.Calls && (u.SentBy.Has(to.Name) || to.Is(graph.Test) && submits(e.To)) {
					s.submits[n] = true
					break
				}
			}
		}
		return s.submits[n]
	}
	if submits(u.Node) {
		return true
	}
	for e := range s.Graph.In(u.Node) {
		if e.Kind == graph.Calls && submits(e.From) {
			return true
		}
	}
	return false
}
