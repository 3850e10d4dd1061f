package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// relation is an edge between two declarations, with no site.
type relation struct {
	from, to   sym
	kind       graph.EdgeKind
	confidence graph.Confidence
}

// dispatch is which methods may run in the place of which.
type dispatch struct {
	relations []relation
	known     map[[2]sym]bool
	// overridden holds a method and a type if some subtype of it overrides the method.
	overridden map[[2]sym]bool
}

func newDispatch(passes []*pass) *dispatch {
	d := &dispatch{known: map[[2]sym]bool{}, overridden: map[[2]sym]bool{}}
	var contracts []*typeSummary
	wanted := map[uint64][]*typeSummary{} // by the name of a member that some contract asks for
	var concrete []*typeSummary
	for _, p := range passes {
		for _, out := range p.outputs() {
			for i := range out.types {
				t := &out.types[i]
				d.addOverrides(t)
				if !t.decl().Is(ir.Structural) {
					concrete = append(concrete, t)
					continue
				}
				contracts = append(contracts, t)
				for _, m := range t.members {
					wanted[m.name] = nil
				}
			}
		}
	}
	for _, t := range concrete {
		for _, m := range t.members {
			if have, ok := wanted[m.name]; ok && (len(have) == 0 || have[len(have)-1] != t) {
				wanted[m.name] = append(have, t)
			}
		}
	}
	for _, contract := range contracts {
		d.addImplementations(contract, wanted)
	}
	return d
}

func (d *dispatch) add(r relation) {
	if key := [2]sym{r.from, r.to}; r.from != r.to && !d.known[key] {
		d.known[key], d.relations = true, append(d.relations, r)
	}
}

func (d *dispatch) addOverrides(t *typeSummary) {
	for _, o := range t.overrides {
		d.add(relation{o.base, o.by, graph.Dispatches, graph.Certain})
		d.overridden[[2]sym{o.base, o.base}] = true
		for _, a := range t.ancestors {
			d.overridden[[2]sym{o.base, a}] = true
		}
	}
}

// addImplementations relates a Structural interface to the types that have its members.
func (d *dispatch) addImplementations(contract *typeSummary, having map[uint64][]*typeSummary) {
	var candidates []*typeSummary
	required, methods := 0, 0
	for _, m := range contract.members {
		if m.file != nil {
			methods++
		}
		if !m.shape.optional {
			if required++; required == 1 || len(having[m.name]) < len(candidates) {
				candidates = having[m.name]
			}
		}
	}
	if methods == 0 && !contract.file.rules.StaticTypes {
		return
	}
	confidence := graph.Certain
	if !contract.file.rules.StaticTypes {
		confidence = graph.Inferred // only names and numbers of parameters were compared
	}
	for _, t := range candidates {
		if t.file.language.Family != contract.file.language.Family || !t.file.sees(contract.file) || !t.satisfies(contract) {
			continue
		}
		if t.decl().IsNode() && contract.decl().IsNode() && !slices.Contains(t.ancestors, contract.sym) {
			d.relations = append(d.relations, relation{t.sym, contract.sym, graph.Implements, confidence})
		}
		for _, want := range contract.members {
			for _, have := range t.members {
				if want.file != nil && have.file != nil && have.meets(want) {
					d.add(relation{want.sym, have.sym, graph.Dispatches, confidence})
				}
			}
		}
	}
}

func (t *typeSummary) satisfies(contract *typeSummary) bool {
	return !slices.ContainsFunc(contract.members, func(want memberSummary) bool {
		return !want.shape.optional && !slices.ContainsFunc(t.members, func(have memberSummary) bool { return have.meets(want) })
	})
}

func (have memberSummary) meets(want memberSummary) bool {
	if have.name != want.name {
		return false
	}
	h, w := have.shape, want.shape
	if have.file == nil || want.file == nil || !want.file.rules.StaticTypes {
		return want.file == nil || h.required <= w.params
	}
	return h.params == w.params && h.results == w.results && (h.digest == w.digest || h.digest == 0 || w.digest == 0)
}

// isDynamic reports whether a call of a target may reach another method.
func (d *dispatch) isDynamic(t *target) bool {
	return t.receiver.file != nil && (t.decl().Is(ir.Abstract) || d.overridden[[2]sym{t.sym, t.receiver}])
}
