package surface

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// readRedirects notes where handlers send clients on, and what later calls say of following them.
func (s *suite) readRedirects(uses []clientUse) {
	s.redirects, s.pursued, s.landings = map[graph.NodeID][]clientUse{}, map[spot]bool{}, map[spot]clientUse{}
	var ordered []clientUse
	for _, u := range uses {
		if u.Errand == framework.Redirects && !u.Superseded {
			s.redirects[u.Node] = append(s.redirects[u.Node], u)
		} else if u.InTest {
			ordered = append(ordered, u)
		}
	}
	if !slices.ContainsFunc(ordered, func(u clientUse) bool { return u.Errand == framework.Pursues || u.Lands }) {
		return
	}
	slices.SortStableFunc(ordered, func(a, b clientUse) int {
		return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Span.Line, b.Span.Line), cmp.Compare(a.Span.Col, b.Span.Col), cmp.Compare(a.Errand, b.Errand))
	})
	var last spot
	for _, u := range ordered {
		switch {
		case u.Errand == framework.Sends && !u.Lands:
			last = spotOf(u.Observation)
		case last.in != u.Node:
		case u.Lands:
			s.landings[last], last = u, spot{}
		case u.Errand == framework.Pursues:
			s.pursued[last] = true
		}
	}
}

// follows reports whether a request goes on to where it is redirected.
func (s *suite) follows(u clientUse) bool {
	if given := leaves(find(u.Follow, u.Args)); given != nil {
		return !strings.EqualFold(given[0].Name, "false")
	}
	return u.Follows || s.pursued[spotOf(u.Observation)] || slices.ContainsFunc(u.before, func(step string) bool { return u.FollowVia.Has(framework.Uncalled(step)) })
}

// maxRedirected bounds the handlers whose redirects are followed for one request. Past it, the request is also unresolved.
const maxRedirected = 16

// follow links a request to where its handlers redirect. If the test says where it ends up, it takes only the ways there.
func (s *suite) follow(u clientUse, handlers []graph.NodeID) {
	var ends []graph.NodeID
	if landing, ok := s.landings[spotOf(u.Observation)]; ok {
		for _, url := range s.urlsOf(landing) {
			ends = append(ends, s.handlersOfGet(u, url)...)
		}
	}
	for i, first := 0, len(handlers); i < len(handlers) && len(s.redirects) > 0; i++ {
		if i == maxRedirected {
			s.link(u, s.out.Unresolved(unknownRequest), graph.Uncertain, graph.UnknownKey)
			return
		} else if i >= first && slices.Contains(ends, handlers[i]) {
			continue
		}
		for _, own := range s.redirectsOf(handlers[i]) {
			if ends != nil {
				own = slices.DeleteFunc(own, func(url string) bool { return !s.leadsTo(u, url, ends) })
			}
			for _, next := range s.sendAll(u, own, []string{http.MethodGet}) {
				if !slices.Contains(handlers, next) {
					handlers = append(handlers, next)
				}
			}
		}
	}
}

// redirectsOf returns the URLs of each redirect that a handler, or a function that it calls, makes within the application.
func (s *suite) redirectsOf(handler graph.NodeID) (all [][]string) {
	redirects := slices.Clone(s.redirects[handler])
	for e := range s.Graph.Out(handler) {
		if e.Kind == graph.Calls && e.Confidence == graph.Certain {
			redirects = append(redirects, s.redirects[e.To]...)
		}
	}
	for _, r := range redirects {
		all = append(all, slices.DeleteFunc(s.urlsOf(r), func(url string) bool { return urls.IsPublic(urls.ParseTarget(url).Host) }))
	}
	return all
}

// handlersOfGet returns those of a URL, if they are sure.
func (s *suite) handlersOfGet(u clientUse, url string) []graph.NodeID {
	if handlers, sure := s.handlers(call{http.MethodGet, url}, u); sure && !strings.Contains(url, framework.Stretch) {
		return handlers
	}
	return nil
}

// leadsTo reports whether a URL is that of one of some handlers, or may redirect to one.
func (s *suite) leadsTo(u clientUse, url string, ends []graph.NodeID) bool {
	handlers := s.handlersOfGet(u, url)
	for i := 0; i < len(handlers); i++ {
		if i == maxRedirected || slices.Contains(ends, handlers[i]) {
			return true
		}
		for _, url := range slices.Concat(s.redirectsOf(handlers[i])...) {
			handlers = append(handlers, slices.DeleteFunc(s.handlersOfGet(u, url), func(n graph.NodeID) bool { return slices.Contains(handlers, n) })...)
		}
	}
	return false
}
