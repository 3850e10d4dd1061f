package surface

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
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
	registrars     map[graph.NodeID]bool // by proxy
	submits        map[graph.NodeID]bool
	bases          map[routerID][]string
	redirects      map[graph.NodeID][]clientUse // by the code that has them
	pursued        map[spot]bool                // the requests whose redirects a later call follows
	landings       map[spot]clientUse           // by request, the later call that says where it ends up
	out            *graph.Extension
	linked         map[graph.Edge]bool
}

// linkTests gives an extension an edge for each request of a test: to its handlers, or else
// to an unresolved proxy. It does nothing in a repository that has no routes.
func (d *detector) linkTests(x *graph.Extension, m *Matcher, g *graph.Graph, observations []observe.Observation) {
	if !slices.ContainsFunc(observations, func(o observe.Observation) bool { return o.InTest }) {
		return
	}
	if m.prepare(g, nil); len(m.table.routes) == 0 {
		return
	}
	uses, bases := clientUses(observations)
	s := &suite{
		detector: d, table: m.table, known: make(map[call]*fitting, len(m.tested)), earlier: m.tested, bases: bases,
		registers: map[graph.NodeID]bool{}, registrars: map[graph.NodeID]bool{}, submits: map[graph.NodeID]bool{}, out: x, linked: map[graph.Edge]bool{},
	}
	for _, r := range m.table.routes {
		name := framework.NameOfHandler(r.file, d.Nodes[r.handler].Name)
		d.names[name] = append(d.names[name], namedRoute{r.path, r.handler})
	}
	s.readRedirects(uses)
	for _, u := range uses {
		given := find(u.URL, u.Args)
		varies := slices.ContainsFunc(slices.Concat(given, find(u.Methods, u.Args)), func(a observe.Arg) bool { return a.Varies })
		if !u.InTest || u.Errand == framework.Redirects || given == nil || find(u.Unless, u.Args) != nil ||
			slices.ContainsFunc(thingsOf(given), u.isRequest) || u.Superseded && varies || u.Assumed && !varies || !s.isSent(u) {
			continue
		}
		if reached := s.sendAll(u, s.urlsOf(u), u.httpMethods()); s.follows(u) {
			s.follow(u, reached)
		}
	}
	m.tested = s.known
}

// isRequest reports whether a thing is a request that is linked where it is built: `RequestEntity.get("/a").build()`.
func (u clientUse) isRequest(t observe.Thing) bool {
	builder, _, _ := strings.Cut(t.Name, "(")
	r, _, found := rulebookOf(u.Language).clientRuleFor(builder)
	return t.Kind == observe.OutsideThing && found && r.Builds
}

// sendAll links each call that a request may be, and returns the handlers that are sure. Of URLs that
// are put together from alternatives some fit no route, so one that is spelled out is no miss beside one that fits.
func (s *suite) sendAll(u clientUse, addresses, methods []string) (reached []graph.NodeID) {
	var missed []string
	for _, url := range addresses {
		for _, method := range orEmpty(methods) {
			handlers, misses := s.send(u, call{method, url})
			if reached = append(reached, handlers...); misses {
				missed = append(missed, url)
			}
		}
	}
	isUnknown := func(url string) bool {
		return strings.Trim(url, "/"+urls.Gap) == "" || strings.Contains(url, framework.Stretch)
	}
	if missed != nil && (reached == nil || slices.ContainsFunc(missed, isUnknown)) {
		s.link(u, s.out.Unresolved(unknownRequest), graph.Uncertain, graph.UnknownKey)
	}
	return reached
}

// send links one call of a request. It returns the handlers that are sure, and whether it found none at all.
func (s *suite) send(u clientUse, c call) (reached []graph.NodeID, misses bool) {
	if s.isForeign(u, c.url) {
		return nil, false
	}
	// A stretch at the start is a base, and one in the query does not matter.
	address, _, _ := strings.Cut(strings.TrimPrefix(c.url, framework.Stretch), "?")
	isVague := strings.Contains(address, framework.Stretch)
	c.url = strings.ReplaceAll(c.url, framework.Stretch, urls.Gap)
	if u.Formats {
		c = s.withoutFormat(c)
	}
	handlers, sure := s.handlers(c, u)
	confidence := graph.Uncertain
	if sure && !isVague && (c.method != "" || len(handlers) == 1) && !s.hasOwnRoutes(u.Node) {
		confidence = graph.Inferred
	}
	for _, handler := range handlers {
		s.link(u, handler, confidence, graph.OverHTTP)
	}
	if confidence == graph.Inferred {
		reached = handlers
	}
	return reached, handlers == nil && (isVague || !s.isRefused(c, u))
}

// withoutFormat takes the extension off a URL, unless a route spells it: `/users.json`, but not `/robots.txt`.
func (s *suite) withoutFormat(c call) call {
	address, _, _ := strings.Cut(c.url, "?")
	bare := call{c.method, strings.TrimSuffix(address, path.Ext(address))}
	if _, _, isNamed := framework.RouteIn(address); isNamed || bare.url == address {
		return c
	}
	if whole, rest := s.fitsOf(c), s.fitsOf(bare); rest == nil || whole != nil && whole[0].Constants > rest[0].Constants {
		return c
	}
	return bare
}

func (s *suite) link(u clientUse, to graph.NodeID, c graph.Confidence, why graph.Reason) {
	if e := (graph.Edge{From: u.Node, To: to, Site: graph.Span(u.Span), Kind: graph.Calls, Confidence: c, Reason: why, Via: graph.ViaHTTP}); !s.linked[e] {
		s.linked[e] = true
		s.out.Link(e)
	}
}

// isForeign reports whether a URL is somebody else's. A host that is reserved for examples is
// not, where it is only the base of a client or the name in a request that is handed to a router.
func (s *suite) isForeign(u clientUse, url string) bool {
	if u.Local || !urls.HasHost(url) {
		return false
	}
	host := urls.ParseTarget(url).Host
	isBased := slices.ContainsFunc(u.Receivers, func(object value.Identity) bool { return s.bases[routerID{object: object}] != nil })
	isExample := framework.Words("example.com example.org example.net").Has(strings.TrimPrefix(host, "www."))
	return urls.IsPublic(host) && (!isExample || !isBased && u.SentBy == "")
}

// urlsOf returns the URLs of a test's request. A test client takes any from the root.
func (s *suite) urlsOf(u clientUse) []string {
	all := s.program.urlsOf(u, s.bases)
	for i, url := range all {
		if u.ByName && s.names[url] != nil {
			url = framework.URLOf(url)
		}
		if u.Spell != nil {
			url = u.Spell(s.Nodes[u.Node].File, url)
		}
		if _, _, isNamed := framework.RouteIn(url); u.Local && !isNamed && !urls.HasHost(url) && !strings.HasPrefix(url, hole) && !strings.HasPrefix(url, framework.Stretch) {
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

func (s *suite) fitsOf(c call) []*fit {
	if s.known[c] = cmp.Or(s.known[c], s.earlier[c]); s.known[c] == nil {
		s.known[c] = s.table.fitting(c.method, urls.ParseOwn(c.url))
	}
	return s.known[c].fits
}

func (s *suite) fitted(c call) (handlers []graph.NodeID, sure bool) {
	fits := s.fitsOf(c)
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
	if registers, known := s.registers[test]; known {
		return registers
	}
	file := s.sourceOf(test)
	registers := test != file.module && s.hasOwnRoutes(file.module)
	for e := range s.Graph.Out(test) {
		if registers || e.Kind != graph.Calls || e.Via != graph.Written || e.Confidence == graph.Uncertain {
			continue
		}
		if to := s.Nodes[e.To]; to.IsExternal() && file.book.rules[to.Name] != nil {
			if _, known := s.registrars[e.To]; !known {
				s.registrars[e.To] = file.book.registersRoute(s.qualifiedName(e.To))
			}
			registers = s.registrars[e.To]
		}
	}
	s.registers[test] = registers
	return registers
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
	if u.SentBy == "" { // what is called on an answer is no request: `agent.get("/a").set(…).get("Location")`
		return u.Method != framework.Named || !slices.ContainsFunc(u.before, func(step string) bool {
			return strings.HasSuffix(step, ")") && u.Names.Has(framework.Uncalled(step))
		})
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
