package surface

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// Ports returns the routes, requests and Terminals of a repository, under the keys by which another
// engine finds what Match and Cross would. It gives none for a match that takes a guess.
func Ports(g *graph.Graph, repository string) (b graph.Boundary) {
	routes := servedBy(g, func(graph.NodeID) string { return repository })
	byKey := map[string][]*served{}
	for i := range routes {
		for _, p := range routes[i].provisions() {
			b.Provisions, byKey[p.Key] = append(b.Provisions, p), append(byKey[p.Key], &routes[i])
		}
	}
	var from *sender
	for _, r := range g.Requests() {
		if from == nil || from.node != r.Node {
			from = &sender{g: g, node: r.Node, service: repository}
		}
		for _, n := range needsOf(r) {
			n.Forwarded = byKey[n.Key] != nil && !slices.ContainsFunc(byKey[n.Key], func(route *served) bool { return !from.isBehind(route) })
			b.Needs = append(b.Needs, n)
		}
	}
	for _, t := range g.Terminals() {
		switch {
		case t.Key == "" || !t.Via.Crosses():
		case t.Asks:
			b.Needs = append(b.Needs, asksOf(t)...)
		case !g.Node(t.Node).Is(graph.Test):
			b.Provisions = append(b.Provisions, offerOf(t))
		}
	}
	return b
}

const httpChannel = "http"

// usualMethods are those for which a route of any method has a key. A request whose method is not known has anyMethod.
var usualMethods = []string{anyMethod, http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions}

// publicHost is the name under which a request for a public host finds a repository.
func publicHost(service string) string { return service + ".*" }

func (r *served) provisions() (all []graph.Provision) {
	hosts := []string{graph.AnyHost}
	if service := urls.ServiceName(r.service); service != "" {
		hosts = append(hosts, service, publicHost(service))
	}
	for _, folder := range r.folders() {
		if name := urls.ServiceName(folder); name != "" && !slices.Contains(hosts, name) {
			hosts = append(hosts, name)
		}
	}
	s, methods := spelling{method: r.method}, usualMethods
	if !slices.Contains(methods, r.method) {
		methods = []string{anyMethod, r.method}
	}
	for _, form := range urls.ParseRoute(r.path).Forms() {
		for _, method := range methods {
			if asked := strings.TrimPrefix(method, anyMethod); s.answers(asked) {
				all = append(all, graph.Provision{
					Port: graph.Port{Node: r.handler, Via: graph.ViaHTTP, Channel: httpChannel, Key: method + " " + form.Key, Name: r.method + " " + r.path, Hosts: hosts},
					Role: roleOf(form), Pattern: form.Pattern, Rank: int64(form.Constants>>32) - int64(s.looseness(asked, form.Fit)), StandIn: r.unresolved,
				})
			}
		}
	}
	return all
}

func roleOf(f urls.Form) graph.Capacity {
	switch {
	case f.Usual:
		return graph.AsUsualTail
	case f.Tail:
		return graph.AsRouteTail
	case f.Partial:
		return graph.AsMounted
	}
	return graph.AsRoute
}

func needsOf(r graph.Request) (all []graph.Need) {
	to, method := urls.ParseTarget(r.URL), cmp.Or(r.Method, anyMethod)
	hosts, name := []string{graph.AnyHost}, to.Path()
	if urls.IsPublic(to.Host) {
		hosts = []string{publicHost(to.Service())}
	} else if to.Service() != "" {
		hosts = append(hosts, to.Service())
	}
	if to.IsOpen() {
		name = urls.Gap + name
	}
	if to.Host != "" {
		name = "//" + to.Host + name
	}
	for _, key := range to.Keys() {
		all = append(all, graph.Need{
			Port: graph.Port{Node: r.Node, Via: graph.ViaHTTP, Channel: httpChannel, Key: method + " " + key, Name: method + " " + name, Hosts: hosts},
			Kind: graph.Calls, Line: r.Site.Line, Subject: to.Path(), Open: to.IsOpen(),
		})
	}
	return all
}

func offerOf(t graph.Terminal) graph.Provision {
	p := graph.Provision{Port: graph.Port{Node: t.Node, Via: t.Via, Channel: t.Channel, Key: t.Key, Name: t.Key}, Role: graph.AsHandler}
	if t.Via == graph.ViaRPC {
		var realm string
		realm, p.Key = splitRealm(t.Key)
		p.Pattern = realmPattern(realm)
	} else if hasWildcard(t.Key) {
		p.Key, p.Pattern = topicForm(t.Key)
	}
	return p
}

func asksOf(t graph.Terminal) (all []graph.Need) {
	n := graph.Need{Port: graph.Port{Node: t.Node, Via: t.Via, Channel: t.Channel, Name: t.Key}, Kind: graph.Calls, Line: t.Site.Line, Subject: t.Key}
	if t.Via == graph.ViaRPC {
		n.Subject, n.Key = splitRealm(t.Key)
		return []graph.Need{n}
	}
	for _, n.Key = range topicKeys(t.Key) {
		all = append(all, n)
	}
	return all
}

// realmPattern returns the regular expression of the packages that mayBeOneRealm with one.
func realmPattern(realm string) string {
	if realm == "" {
		return ""
	}
	pattern := `^(|.*\.` + regexp.QuoteMeta(realm)
	for end, more := realm, true; more; _, end, more = strings.Cut(end, ".") {
		pattern += "|" + regexp.QuoteMeta(end)
	}
	return pattern + ")$"
}
