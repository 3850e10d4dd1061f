package surface

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// validatorsOf returns what checks the values that a handler takes and gives.
func (d *detector) validatorsOf(f *finding) (all []middleware) {
	if f.layer != standIn && d.isCallable(f.Node) {
		for _, class := range d.signatures.of(f.Node) {
			all = append(all, d.validators(class)...)
		}
	}
	return all
}

// maxModels bounds the classes, within the fields of one, whose validators are sought.
const maxModels = 256

// validators returns what checks a value of a class, and those in its fields.
func (d *detector) validators(class graph.NodeID) []middleware {
	if all, known := d.checks[class]; known || !d.isType(class) {
		return all
	}
	var all []middleware
	models, seen := []graph.NodeID{class}, map[graph.NodeID]bool{class: true}
	read := map[graph.NodeID]bool{}
	for i := 0; i < min(len(models), maxModels); i++ {
		for _, r := range d.sourceOf(models[i]).book.classWraps {
			if r.Reach == framework.Takers && d.descendsFrom(models[i], r.Bases) {
				all = append(all, ours(d.membersOf(models[i], r.members(), false), spot{})...)
			}
		}
		for _, a := range slices.DeleteFunc(d.ancestry(models[i]), d.isProxy) {
			if read[a] {
				continue
			}
			read[a], all = true, append(append(all, d.needsOf(a)...), d.wraps.checksIn(a)...)
			for _, t := range thingsOf(d.wraps.fields[a]) {
				if !seen[t.Node] {
					seen[t.Node], models = true, append(models, t.Node)
				}
			}
		}
	}
	if n := d.Nodes[class]; len(models) > maxModels {
		d.cuts = append(d.cuts, graph.Omission{
			Path: n.File, Line: int(n.Span.Line), Reason: resolve.BoundReached,
			Detail: fmt.Sprintf("validators may be missing: %s holds over %d models", n.Name, maxModels),
		})
	}
	d.checks[class] = all
	return all
}

// checksIn returns the validators that a class declares, also through decorators of ours.
func (t *wrapTable) checksIn(class graph.NodeID) (all []middleware) {
	route := &finding{}
	for _, w := range t.taken[class] {
		all = append(all, t.middlewareOf(w, route, 0)...)
	}
	for e := range t.Graph.Out(class) {
		for _, w := range t.held[e.To] {
			if e.Kind == graph.Calls && w.Reach == framework.ItsFunction {
				all = append(all, t.middlewareOf(w, route, 0)...)
			}
		}
	}
	return all
}
