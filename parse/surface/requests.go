package surface

import (
	"net/http"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// clientUse is an observation, with the rule of a client that it falls under.
type clientUse struct {
	*observe.Observation
	clientRule
	before []string
}

// clientUses returns the observations that send a request, and the base URLs of their clients.
func clientUses(observations []observe.Observation) (uses []clientUse, bases map[routerID][]string) {
	bases = map[routerID][]string{}
	for i := range observations {
		o := &observations[i]
		r, before, found := rulebookOf(o.Language).clientRuleFor(o.Name)
		if !found || (o.Decorated != nil) != r.Errand.Decorates() || r.Local && !o.InTest && !o.IsRequest {
			continue
		}
		given := texts(find(r.URL, o.Args))
		switch r.Errand {
		case framework.Creates:
			bases[routerID{object: o.Result}] = append(bases[routerID{object: o.Result}], given...)
		case framework.Configures:
			for _, object := range o.Receivers {
				bases[routerID{object: object}] = append(bases[routerID{object: object}], given...)
			}
		case framework.Declares:
			for _, prefix := range orEmpty(given) {
				class := declared(o.Decorated.Node)
				bases[class] = append(bases[class], serviceURL(texts(find(r.Host, o.Args)), prefix))
			}
		case framework.Reverses:
		default:
			uses = append(uses, clientUse{o, r, before})
		}
	}
	return uses, bases
}

// requests returns the HTTP requests among the observations whose URL has some constant part.
func (p *program) requests(observations []observe.Observation) []graph.Request {
	uses, bases := clientUses(observations)
	var requests []graph.Request
	seen := map[graph.Request]bool{}
	for _, u := range slices.DeleteFunc(uses, func(u clientUse) bool { return u.Local }) {
		for _, url := range p.urlsOf(u, bases) {
			for _, method := range orEmpty(u.httpMethods()) {
				r := graph.Request{Node: u.Node, Site: graph.Span(u.Span), Method: method, URL: strings.ReplaceAll(url, hole, urls.Gap)}
				if !seen[r] && strings.Trim(url, hole+"/") != "" {
					seen[r], requests = true, append(requests, r)
				}
			}
		}
	}
	return requests
}

// serviceURL returns the base of a service that is known by a name, or else not at all.
func serviceURL(names []string, prefix string) string {
	switch {
	case urls.HasHost(prefix):
		return prefix
	case len(names) == 1 && !strings.ContainsAny(names[0], hole+"$"):
		return framework.Slashed.Join("//"+names[0], prefix)
	}
	return framework.Slashed.Join(hole, prefix)
}

// urlsOf returns the URLs that a use may ask for, each under the base of its client.
//
//	const api = axios.create({baseURL: "/api"})
//	api.get("/users") // /api/users
func (p *program) urlsOf(u clientUse, bases map[routerID][]string) []string {
	var prefixes []string
	for _, object := range u.Receivers {
		prefixes = append(prefixes, bases[routerID{object: object}]...)
	}
	paths := texts(find(u.URL, u.Args))
	if u.Decorated != nil {
		owner, isMethod := p.owner(u.Node)
		if prefixes, paths = bases[declared(owner)], orEmpty(paths); !isMethod || prefixes == nil && u.Errand == framework.Describes {
			return nil
		}
	}
	if prefixes == nil && (u.Based || u.Decorated != nil) {
		prefixes = []string{hole}
	}
	var whole []string
	for _, path := range paths {
		if urls.HasHost(path) || strings.HasPrefix(path, hole) {
			whole = append(whole, path)
			continue
		}
		for _, prefix := range orEmpty(prefixes) {
			whole = append(whole, framework.Slashed.Join(prefix, path))
		}
	}
	return whole
}

// httpMethods returns the methods that a use may have, or none if it may have any.
//
//	fetch(url, {method: "PUT"}) // PUT
//	fetch(url, {headers})       // GET
//	fetch(url, options)         // any
func (u clientUse) httpMethods() []string {
	if given := find(u.Methods, u.Args); given != nil {
		if slices.Equal(texts(given), []string{""}) {
			return []string{http.MethodGet}
		}
		return methodsAmong(given)
	}
	isRecord := func(t observe.Thing) bool {
		return t.Kind == observe.ListThing && !slices.ContainsFunc(t.Items, func(item observe.Arg) bool { return item.Name == "" })
	}
	options := find(u.Options, u.Args)
	switch {
	case options != nil && !slices.ContainsFunc(thingsOf(options), isRecord):
		return nil
	case u.Method == framework.Chained:
		return strings.Fields(methodIn(u.before[len(u.before)-1]))
	}
	return fixedMethods(u.Method, u.Name)
}
