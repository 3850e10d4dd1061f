package surface

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// served is a route that requests may reach.
type served struct {
	method, path string
	handler      graph.NodeID
	unresolved   bool // the node stands in for a handler that is not known
	service      string
	file         string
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

func servedBy(g *graph.Graph, repository func(graph.NodeID) string) (routes []served) {
	for _, e := range g.Entrypoints() {
		if e.Method == "" || g.Node(e.Node).Kind == graph.Proxy {
			continue
		}
		if strings.HasSuffix(e.Path, "/") && subtreeFrameworks()[e.Framework] {
			e.Path += "*"
		}
		if strings.Contains(e.Description, untracedRouter) {
			e.Path = urls.Gap + e.Path
		}
		for _, path := range urls.Spellings(e.Path) {
			routes = append(routes, served{e.Method, path, e.Node, strings.Contains(e.Description, unresolvedHandler), repository(e.Node), g.Node(e.Node).File})
		}
	}
	return routes
}

// routeTable finds routes by the URLs that fit them. A route's number is its position in routes.
type routeTable struct {
	routes    []served
	spellings []*spelling
	index     urls.Index // of spellings
	byPath    map[string][]*spelling
}

// spelling is the routes that have one method and one path. Many services may have `GET /health`.
type spelling struct {
	method string
	path   urls.Pattern
	routes []int
	// These hold them by the urls.ServiceName of their repository; byName also by that of the folders around the handler.
	byService, byName map[string][]int
}

func newRouteTable(routes []served) *routeTable {
	t, spellings := &routeTable{routes: routes, byPath: map[string][]*spelling{}}, map[call]*spelling{}
	for number, r := range routes {
		s := spellings[call{r.method, r.path}]
		if s == nil {
			s = &spelling{method: r.method, path: urls.ParseRoute(r.path), byService: map[string][]int{}, byName: map[string][]int{}}
			t.byPath[r.path] = append(t.byPath[r.path], s)
			t.index.Add(s.path, len(t.spellings))
			spellings[call{r.method, r.path}], t.spellings = s, append(t.spellings, s)
		}
		s.routes = append(s.routes, number)
		file := func(by map[string][]int, name string) {
			if name = urls.ServiceName(name); name != "" && (by[name] == nil || by[name][len(by[name])-1] != number) {
				by[name] = append(by[name], number)
			}
		}
		file(s.byService, r.service)
		file(s.byName, r.service)
		for _, folder := range r.folders() {
			file(s.byName, folder)
		}
	}
	return t
}

// folders returns those around the handler that may be named for a service: billing/, or services/billing/.
func (r served) folders() []string {
	folders := strings.Split(strings.TrimPrefix(r.file, "@"+r.service+"/"), "/")
	return folders[:min(len(folders)-1, 2)]
}

// answers reports whether the routes take a method, which is empty if it may be any.
func (s *spelling) answers(method string) bool {
	return method == "" || s.method == anyMethod || s.method == method || method == http.MethodHead && s.method == http.MethodGet
}

// looseness is greater for routes that take more: any rest of the path, or another method.
func (s *spelling) looseness(method string, f urls.Fit) (looseness int) {
	if f.Rest {
		looseness += 2
	}
	if method != "" && s.method != method {
		looseness++
	}
	return looseness
}

// fitting is the routes that a call fits.
type fitting struct {
	fits    []*fit // the best first
	service string // the name that the host has
	public  bool
}

// fit is how well a call fits a spelling.
type fit struct {
	*spelling
	urls.Fit
	looseness int
	anchor    int // the first segment of the call that is a constant of the route
	rank      int // the same for fits of which neither is better
}

func (t *routeTable) fitting(method string, to urls.Target) *fitting {
	found := &fitting{service: to.Service(), public: urls.IsPublic(to.Host)}
	for _, i := range t.index.Candidates(to.Pattern) {
		s := t.spellings[i]
		how, fits := to.Fits(s.path)
		if !fits || !s.answers(method) {
			continue
		}
		f := &fit{spelling: s, Fit: how, anchor: slices.IndexFunc(to.Segments, func(have urls.Segment) bool {
			return slices.ContainsFunc(s.path.Segments, func(want urls.Segment) bool { return !want.Variable && want.Before == have.Before })
		})}
		f.looseness = s.looseness(method, how)
		found.fits = append(found.fits, f)
	}
	compare := func(a, b *fit) int { return cmp.Or(a.Tier()-b.Tier(), compareWithinService(a, b), a.anchor-b.anchor) }
	slices.SortFunc(found.fits, compare)
	for i := 1; i < len(found.fits); i++ {
		if found.fits[i].rank = i; compare(found.fits[i-1], found.fits[i]) == 0 {
			found.fits[i].rank = found.fits[i-1].rank
		}
	}
	return found
}

// compareWithinService puts first the route that a router would choose.
func compareWithinService(a, b *fit) int {
	return cmp.Or(cmp.Compare(b.Constants, a.Constants), b.Narrow-a.Narrow, a.looseness-b.looseness)
}
