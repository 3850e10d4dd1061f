// Package surface finds where outside input enters a repository, and where it calls
// something dangerous. Its rules are data over resolved names, one file a language.
//
// A route is listed once for each method and full path. Routers form a graph of
// prefixes, so a router that is mounted twice gives each route twice, and one whose
// mount is not seen gives paths that start at itself. Middleware is not listed: each
// handler behind it gets an inferred reference to it, whatever the order of registration.
//
// Routes that come from configuration files or reflection are not seen, nor are sinks
// called on a value whose type is unknown. Test code yields no entrypoints.
package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// languages is every language that has rules. Any other has only its functions named main.
var languages = []*language{
	&cRules,
	&csharpRules,
	&cppRules,
	&swiftRules,
	&ecmascriptRules,
	&goRules,
	&javaRules,
	&kotlinRules,
	&phpRules,
	&pythonRules,
	&rubyRules,
	&rustRules,
}

// layer ranks the sources of entrypoints. A node keeps those of its highest layer.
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
	layer layer
}

// detector is one call of Detect.
type detector struct {
	*program
	routers    map[routerID]*router
	routes     []route
	bases      []base
	actions    map[graph.NodeID][]action
	found      []finding
	references map[[2]graph.NodeID]bool
	middleware map[graph.NodeID]bool
}

// Detect sets the Entrypoints, Sinks and Requests of a linked graph whose Files are set, and
// adds edges for requests and for the calls that frameworks make. The observations are those that Watcher
// asked for, and the manifests are given by path.
func Detect(data *graph.Data, observations []ir.Observation, manifests map[string][]byte) {
	d := &detector{
		program: newProgram(data), routers: map[routerID]*router{}, actions: map[graph.NodeID][]action{},
		references: map[[2]graph.NodeID]bool{}, middleware: map[graph.NodeID]bool{},
	}
	data.Sinks = d.sinks()
	d.readUses(observations)
	for i := range d.routes {
		d.listRoute(&d.routes[i])
	}
	d.readDeclarations()
	d.readControllers(observations)
	d.readManifests(manifests)
	d.readPHPRoutes(manifests)
	data.Entrypoints = d.entrypoints()
	data.Edges = append(data.Edges, d.edges()...)
	data.Requests = d.requests(observations)
	data.Edges = append(data.Edges, Match(data, nil)...)
}

func (d *detector) add(l layer, c class, e graph.Entrypoint) {
	if d.Nodes[e.Node].Flags&graph.Test == 0 {
		e.Kind, e.Trust, e.AssetValue = c.values()
		d.found = append(d.found, finding{e, l})
	}
}

// refer records that a framework runs `to` for the requests that it gives to `from`.
func (d *detector) refer(from, to graph.NodeID) {
	if from != to && d.Nodes[from].Kind != graph.Proxy {
		d.references[[2]graph.NodeID{from, to}] = true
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
			list = append(list, f.Entrypoint)
		}
	}
	order := func(a, b graph.Entrypoint) int {
		return cmp.Or(cmp.Compare(a.Node, b.Node), strings.Compare(a.Path, b.Path), strings.Compare(a.Method, b.Method),
			strings.Compare(a.Description, b.Description))
	}
	slices.SortStableFunc(list, order)
	return slices.CompactFunc(list, func(a, b graph.Entrypoint) bool { return order(a, b) == 0 })
}

func (d *detector) edges() []graph.Edge {
	edges := make([]graph.Edge, 0, len(d.references))
	for ends := range d.references {
		edges = append(edges, graph.Edge{From: ends[0], To: ends[1], Kind: graph.References, Confidence: graph.Inferred})
	}
	slices.SortFunc(edges, func(a, b graph.Edge) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return edges
}
