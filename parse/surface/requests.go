package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func clientInterest(language, name string) ir.Interest {
	switch r, _, found := clientRuleFor(language, name); {
	case !found:
		return 0
	case r.errand == creates:
		return ir.Observed | ir.Fresh
	}
	return ir.Observed
}

// clientUse is an observation, with the rule of a client that it falls under.
type clientUse struct {
	*ir.Observation
	clientRule
	before []string
}

// requests returns the HTTP requests among the observations whose URL has some constant part.
func (p *program) requests(observations []ir.Observation) []graph.Request {
	var uses []clientUse
	bases := map[routerID][]string{}
	for i := range observations {
		o := &observations[i]
		r, before, found := clientRuleFor(o.Language, o.Name)
		if !found || (o.Decorated != nil) != (r.errand >= declares) {
			continue
		}
		given := texts(r.url.find(o.Args))
		switch r.errand {
		case creates:
			bases[routerID{object: o.Result}] = append(bases[routerID{object: o.Result}], given...)
		case configures:
			for _, object := range o.Receivers {
				bases[routerID{object: object}] = append(bases[routerID{object: object}], given...)
			}
		case declares:
			for _, prefix := range orEmpty(given) {
				class := declared(graph.NodeID(o.Decorated.Node))
				bases[class] = append(bases[class], serviceURL(texts(r.host.find(o.Args)), prefix))
			}
		default:
			uses = append(uses, clientUse{o, r, before})
		}
	}

	var requests []graph.Request
	seen := map[graph.Request]bool{}
	for _, u := range uses {
		for _, url := range p.urlsOf(u, bases) {
			for _, method := range orEmpty(u.httpMethods()) {
				r := graph.Request{Node: graph.NodeID(u.Node), Site: graph.Span(u.Span), Method: method, URL: strings.ReplaceAll(url, ir.Hole, gap)}
				if !seen[r] && strings.Trim(url, ir.Hole+"/") != "" {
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
	case hasHost(prefix):
		return prefix
	case len(names) == 1 && !strings.ContainsAny(names[0], ir.Hole+"$"):
		return slashed.join("//"+names[0], prefix)
	}
	return slashed.join(ir.Hole, prefix)
}

func hasHost(url string) bool {
	scheme, _, found := strings.Cut(url, "//")
	return found && (scheme == "" || strings.HasSuffix(scheme, ":") && !strings.ContainsAny(scheme, "/?"))
}

// urlsOf returns the URLs that a use may ask for, each under the base of its client.
func (p *program) urlsOf(u clientUse, bases map[routerID][]string) []string {
	var prefixes []string
	for _, object := range u.Receivers {
		prefixes = append(prefixes, bases[routerID{object: object}]...)
	}
	paths := texts(u.url.find(u.Args))
	if u.Decorated != nil {
		owner, isMethod := p.related().owner[graph.NodeID(u.Node)]
		if prefixes, paths = bases[declared(owner)], orEmpty(paths); !isMethod || prefixes == nil && u.errand == describes {
			return nil
		}
	}
	if prefixes == nil && (u.based || u.Decorated != nil) {
		prefixes = []string{ir.Hole}
	}
	var urls []string
	for _, path := range paths {
		if hasHost(path) || strings.HasPrefix(path, ir.Hole) {
			urls = append(urls, path)
			continue
		}
		for _, prefix := range orEmpty(prefixes) {
			urls = append(urls, slashed.join(prefix, path))
		}
	}
	return urls
}

// httpMethods returns the methods that a use may have, or none if it may have any.
func (u clientUse) httpMethods() []string {
	if given := u.methods.find(u.Args); given != nil {
		return methodsAmong(given)
	}
	isRecord := func(t ir.Thing) bool {
		return t.Kind == ir.ListThing && !slices.ContainsFunc(t.Items, func(item ir.Arg) bool { return item.Name == "" })
	}
	options := u.options.find(u.Args)
	switch {
	case options != nil && !slices.ContainsFunc(thingsOf(options), isRecord):
		return nil
	case u.fixed == named:
		return strings.Fields(methodIn(u.Name))
	case u.fixed == chained:
		return strings.Fields(methodIn(u.before[len(u.before)-1]))
	}
	return strings.Fields(u.fixed)
}
