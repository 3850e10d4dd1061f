package surface

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// settlePresumed keeps one reading of each call on a presumed router: that of the framework which is imported nearest to it.
// It keeps none if the repository imports no such framework. The routers are hung where their prefix is not known.
func (d *detector) settlePresumed(all []observe.Observation) []observe.Observation {
	if !slices.ContainsFunc(all, func(o observe.Observation) bool { return o.Presumed != 0 }) {
		return all
	}
	type call struct {
		node graph.NodeID
		span ir.Span
		last string // a declaration may have several decorators
	}
	type reading struct {
		name     string
		nearness int
	}
	best, users := map[call]reading{}, map[*framework.API]map[string]bool{}
	for i := range all {
		o := &all[i]
		if o.Presumed == 0 {
			continue
		}
		for _, r := range rulebookOf(o.Language).rulesFor(o.Name) {
			if users[r.API] == nil {
				users[r.API] = d.placesUsing(r.Modules)
			}
			if at, near := (call{o.Node, o.Span, framework.LastSegment(o.Name)}), nearnessTo(users[r.API], d.Nodes[o.Node].File); near > best[at].nearness && fits(r.On, o) {
				best[at] = reading{o.Name, near}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(o observe.Observation) bool {
		if o.Presumed == 0 {
			return false
		}
		d.router(routerID{object: o.Presumed}).mounts = []mount{{parent: untraced}}
		return best[call{o.Node, o.Span, framework.LastSegment(o.Name)}].name != o.Name
	})
}

// placesUsing returns the files that import one of some modules or its package, and all the folders around them.
func (p *program) placesUsing(modules framework.Words) map[string]bool {
	places := map[string]bool{}
	if top, _, isPart := strings.Cut(string(modules), "."); isPart {
		modules += " " + framework.Words(top)
	}
	for _, module := range p.importers(modules) {
		for place := p.Nodes[module].File; !places[place]; place = path.Dir(place) {
			places[place] = true
		}
	}
	return places
}

// nearnessTo returns the length of the innermost of some places that a file is, or is in.
func nearnessTo(places map[string]bool, file string) int {
	for !places[file] {
		if file == path.Dir(file) {
			return 0
		}
		file = path.Dir(file)
	}
	return len(file)
}
