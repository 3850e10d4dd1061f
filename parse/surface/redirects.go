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

// readRedirects notes where handlers send clients on, and which requests a later call has follow them.
func (s *suite) readRedirects(uses []clientUse) {
	s.redirects, s.pursued = map[graph.NodeID][]clientUse{}, map[spot]bool{}
	var ordered []clientUse
	for _, u := range uses {
		if u.Errand == framework.Redirects && !u.Superseded {
			s.redirects[u.Node] = append(s.redirects[u.Node], u)
		} else if u.InTest {
			ordered = append(ordered, u)
		}
	}
	if !slices.ContainsFunc(ordered, func(u clientUse) bool { return u.Errand == framework.Pursues }) {
		return
	}
	slices.SortStableFunc(ordered, func(a, b clientUse) int {
		return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Span.Line, b.Span.Line), cmp.Compare(a.Span.Col, b.Span.Col), cmp.Compare(a.Errand, b.Errand))
	})
	var last spot
	for _, u := range ordered {
		if u.Errand == framework.Sends {
			last = spotOf(u.Observation)
		} else if u.Errand == framework.Pursues && last.in == u.Node {
			s.pursued[last] = true
		}
	}
}

// follows reports whether a request goes on to where it is redirected.
func (s *suite) follows(u clientUse) bool {
	if given := leaves(find(u.Follow, u.Args)); given != nil {
		return !strings.EqualFold(given[0].Name, "false")
	}
	return u.Follows || s.pursued[spotOf(u.Observation)] || slices.ContainsFunc(u.before, func(step string) bool { return u.FollowVia.Has(uncalled(step)) })
}

// maxRedirected bounds the handlers whose redirects are followed for one request. Past it, the request is also unresolved.
const maxRedirected = 16

// follow links a request to where its handlers, or the functions that those call, redirect.
func (s *suite) follow(u clientUse, handlers []graph.NodeID) {
	for i := 0; i < len(handlers) && len(s.redirects) > 0; i++ {
		if i == maxRedirected {
			s.link(u, s.out.Unresolved(unknownRequest), graph.Uncertain, graph.UnknownKey)
			return
		}
		redirects := slices.Clone(s.redirects[handlers[i]])
		for e := range s.Graph.Out(handlers[i]) {
			if e.Kind == graph.Calls && e.Confidence == graph.Certain {
				redirects = append(redirects, s.redirects[e.To]...)
			}
		}
		for _, r := range redirects {
			own := slices.DeleteFunc(s.urlsOf(r), func(url string) bool { return urls.IsPublic(urls.ParseTarget(url).Host) })
			for _, next := range s.sendAll(u, own, []string{http.MethodGet}) {
				if !slices.Contains(handlers, next) {
					handlers = append(handlers, next)
				}
			}
		}
	}
}
