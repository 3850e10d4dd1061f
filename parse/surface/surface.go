// Package surface finds where outside input enters a repository, where it calls something
// dangerous, and which routes its own HTTP requests reach. It names no framework: it applies
// the values of package framework, whose comment defines external name, router, handler and view.
//
// Its own words:
//
//	rulebook   all the frameworks of one language, indexed by the names in their rules
//	use        a call or a decorator that the linker observed, with the rule that fits it
//	mount      a place where one router hangs under another, at a path
//	route      one registration of handlers on some routers
//	address    a whole path of a route, found by following mounts up to a root
//	endpoint   a node that runs for a route: a function, or one method of a view
//	stand-in   the node that is listed for a handler that was not resolved
//	wire       an end of a wiring, with the observations that it fits. One offers code under a key, another asks for it
//	wrapping   an observation that gives routes middleware other than on a router, with the Wrap that it fits
//	census     what is sought in every node and edge. It is kept from one graph to the next
//	layer      how an entrypoint was found. A node keeps those of its highest layer
//
// Watcher tells the linker what to observe. Detect then turns uses into routers and routes
// (uses.go, hang.go, spelled.go), lists each endpoint at each address (routers.go, routes.go, views.go),
// and adds what needs no router (serve.go, exports.go, declarations.go, controllers.go,
// manifests.go). Sinks and requests (census.go, sinks.go, requests.go, testrequests.go, match.go) stand apart from that, as does
// wiring (wires.go, keys.go, switchboard.go, topics.go, container.go, services.go). What a framework runs that
// scopes and types alone lead to is found file by file (implied.go, suites.go, handovers.go).
//
// A route is listed once for each method and address, so a router that is mounted twice
// gives each route twice, and one whose mount is not seen gives paths that start at itself.
// Middleware is no entrypoint: each route names its own, and each handler behind it gets an
// inferred call of it (middleware.go, around.go, dependencies.go, validators.go).
//
// Routes that come from reflection are not seen, nor are sinks called on a value whose type
// is unknown. Test code yields no entrypoints.
package surface

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

type layer uint8

const (
	byName layer = iota
	byDeclaration
	byUse
	byManifest
	// standIn is the layer of a node that stands in for a handler that was not resolved.
	// It neither overrides nor is overridden.
	standIn
)

type finding struct {
	graph.Entrypoint
	layer           layer
	class           framework.Class
	around, without []middleware // what its routers give it, and what it sheds
	localPath       string       // without the prefix of its whole project
}

// reference is an edge that a framework makes. Most have no site.
type reference struct {
	from, to graph.NodeID
	kind     graph.EdgeKind
	site     graph.Span
}

// detector is one call of Detect.
type detector struct {
	*program
	routers    map[routerID]*router
	routes     []route
	answers    []route       // of the rules that MayAnswer
	passed     map[spot]bool // where the middleware of the routes so far is named
	rebases    []base
	actions    map[graph.NodeID][]action
	found      []finding
	references map[reference]bool
	middleware map[graph.NodeID]bool
	around     map[[2]graph.NodeID]graph.Span // the edges to middleware
	wraps      *wrapTable
	dependencies
	names map[string][]namedRoute
}

// Detection is what Detect leaves for the next graph of the same code. It is immutable.
type Detection struct {
	census  *census
	listed  *listed
	schemas *schemas
	matcher Matcher
}

// Detect returns a linked graph, whose Files are set, with its Entrypoints, Sinks and Requests, and
// with edges for requests and for the calls that frameworks make. The observations are those that
// Watcher asked for. Earlier may be nil, and changes only how long it takes.
func Detect(ctx context.Context, code Code, observations []observe.Observation, earlier *Detection) (*graph.Graph, *Detection, error) {
	earlier = cmp.Or(earlier, &Detection{census: &census{}, listed: &listed{}})
	d := &detector{
		program: newProgram(code), routers: map[routerID]*router{}, actions: map[graph.NodeID][]action{},
		around:       map[[2]graph.NodeID]graph.Span{},
		dependencies: newDependencies(), passed: map[spot]bool{},
		references: map[reference]bool{}, middleware: map[graph.NodeID]bool{}, names: map[string][]namedRoute{},
	}
	observations = d.settlePresumed(observations)
	c, bases := d.takeCensus(earlier.census)
	declared := d.readSchemas(c.books, earlier.schemas)
	board := d.readWires(observations, declared)
	d.wraps = d.readWraps(observations)
	var tested []observe.Observation
	for i := range observations {
		if observations[i].IsRequest {
			tested = append(tested, observations[i])
		}
	}
	all := observations
	observations = slices.DeleteFunc(slices.Clone(observations), func(o observe.Observation) bool {
		return o.InTest || o.Kind == observe.Declared || o.Kind == observe.Injected || o.Kind == observe.Record || o.Kind == observe.Stubbed || o.Kind == observe.Decorator || o.Kind == observe.Held || o.Kind == observe.Fields || o.Kind == observe.Inspected
	})
	d.readUses(observations)
	for i := range d.routes {
		d.listRoute(&d.routes[i])
	}
	d.listAnswers()
	d.listScripts(observations)
	heirs := d.descendants(bases)
	board.offerServers(heirs)
	d.readDeclarations(c, heirs)
	d.readControllers(observations, heirs)
	next := &Detection{c, d.readManifests(earlier.listed), declared, earlier.matcher}

	x := code.Graph.Extend()
	x.Entrypoints, x.Sinks, x.Requests = d.entrypoints(), d.sinks(c, all, next.listed), d.requests(observations)
	x.Diagnostics = slices.Concat(x.Diagnostics, next.listed.faults, d.cuts)
	x.Link(d.edges()...)
	board.join(x)
	g := x.Graph()
	matched, err := next.matcher.Match(ctx, g, nil)
	x = g.Extend()
	x.Link(matched...)
	if d.linkTests(x, &next.matcher, g, tested); len(x.Added.Edges) > 0 {
		g = x.Graph()
	}
	return g, next, err
}

func (d *detector) add(l layer, c framework.Class, e graph.Entrypoint, around ...middleware) {
	d.addFinding(finding{Entrypoint: e, layer: l, class: c, around: around, localPath: e.Path})
}

func (d *detector) addFinding(e finding) {
	if d.Nodes[e.Node].Flags&graph.Test == 0 {
		e.Kind, e.Trust, e.AssetValue = valuesOf(e.class)
		d.found = append(d.found, e)
	}
}

func valuesOf(c framework.Class) (kind string, trust graph.Trust, asset string) {
	switch c {
	case framework.Server:
		return "user_input", graph.UntrustedExternal, "high"
	case framework.Command:
		return "user_input", graph.UntrustedExternal, "medium"
	case framework.Consumer:
		return "third_party", graph.SemiTrustedExternal, "medium"
	case framework.Start:
		return "user_input", graph.TrustedInternal, "low"
	}
	return "api", graph.UntrustedExternal, "high"
}

func describe(frameworkName, what string) string {
	return strings.TrimSpace(frameworkName + " " + what)
}

func describeRoute(e graph.Entrypoint) string {
	return describe(e.Framework, "route "+e.Method+" "+e.Path)
}

// addForMethods lists a route for each of some methods, or else for any, with a note after its description.
func (d *detector) addForMethods(e graph.Entrypoint, methods []string, note string) {
	if len(methods) == 0 {
		methods = []string{anyMethod}
	}
	for _, e.Method = range methods {
		e.Description = describeRoute(e) + note
		d.add(byUse, framework.Network, e)
	}
}

func (d *detector) entrypoints() []graph.Entrypoint {
	top := map[graph.NodeID]layer{}
	for _, f := range d.found {
		if f.layer != standIn {
			top[f.Node] = max(top[f.Node], f.layer)
		}
	}
	var list []graph.Entrypoint
	for _, f := range d.found {
		if f.layer >= top[f.Node] {
			if f.class == framework.Network {
				d.surround(&f)
			} else {
				d.runAround(f.Node, f.around)
			}
			list = append(list, f.Entrypoint)
		}
	}
	order := func(a, b graph.Entrypoint) int {
		return cmp.Or(d.Graph.Order(a.Node, b.Node), strings.Compare(a.Path, b.Path), strings.Compare(a.Method, b.Method),
			strings.Compare(a.Description, b.Description))
	}
	slices.SortStableFunc(list, order)
	return slices.CompactFunc(list, func(a, b graph.Entrypoint) bool { return order(a, b) == 0 })
}

func (d *detector) edges() []graph.Edge {
	edges := make([]graph.Edge, 0, len(d.references))
	for r := range d.references {
		edges = append(edges, graph.Edge{From: r.from, To: r.to, Site: r.site, Kind: r.kind, Confidence: graph.Inferred})
	}
	for pair, site := range d.around {
		edges = append(edges, graph.Edge{From: pair[0], To: pair[1], Site: site, Kind: graph.Calls, Confidence: graph.Inferred, Via: graph.ViaMiddleware})
	}
	slices.SortFunc(edges, func(a, b graph.Edge) int {
		return cmp.Or(d.Graph.Order(a.From, b.From), d.Graph.Order(a.To, b.To), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col))
	})
	return edges
}
