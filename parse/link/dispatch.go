package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// relation is an edge between two declarations, with no site.
type relation struct {
	from, to   index.Def
	kind       graph.EdgeKind
	confidence graph.Confidence
}

// dispatch is which methods may run in the place of which.
type dispatch struct {
	relations  []relation
	known      map[[2]index.Def]bool
	overriders map[index.Def][]*resolve.TypeSummary // the types that override each method
	subtypes   map[index.Def][]*resolve.TypeSummary // those that override any, by each of their ancestors
}

func newDispatch(passes []*pass) *dispatch {
	d := &dispatch{known: map[[2]index.Def]bool{}, overriders: map[index.Def][]*resolve.TypeSummary{}, subtypes: map[index.Def][]*resolve.TypeSummary{}}
	var contracts []*resolve.TypeSummary
	wanted := map[uint64][]*resolve.TypeSummary{} // by the name of a member that some contract asks for
	var concrete []*resolve.TypeSummary
	for _, p := range passes {
		for _, out := range p.outputs() {
			for i := range out.Types {
				t := &out.Types[i]
				d.addOverrides(t)
				if !t.Decl().Is(ir.Structural) {
					concrete = append(concrete, t)
					continue
				}
				contracts = append(contracts, t)
				for _, m := range t.Members {
					wanted[m.Name] = nil
				}
			}
		}
	}
	for _, t := range concrete {
		for _, m := range t.Members {
			if have, ok := wanted[m.Name]; ok && (len(have) == 0 || have[len(have)-1] != t) {
				wanted[m.Name] = append(have, t)
			}
		}
	}
	for _, contract := range contracts {
		d.addImplementations(contract, wanted)
	}
	return d
}

func (d *dispatch) add(r relation) {
	if key := [2]index.Def{r.from, r.to}; r.from != r.to && !d.known[key] {
		d.known[key], d.relations = true, append(d.relations, r)
	}
}

func (d *dispatch) addOverrides(t *resolve.TypeSummary) {
	for _, o := range t.Overrides {
		d.add(relation{o.Base, o.By, graph.Dispatches, graph.Certain})
		d.overriders[o.Base] = append(d.overriders[o.Base], t)
	}
	for _, a := range t.Ancestors {
		d.subtypes[a] = append(d.subtypes[a], t)
	}
}

// addImplementations relates a Structural interface to the types that have its members.
func (d *dispatch) addImplementations(contract *resolve.TypeSummary, having map[uint64][]*resolve.TypeSummary) {
	var candidates []*resolve.TypeSummary
	required, methods := 0, 0
	for _, m := range contract.Members {
		if m.File != nil {
			methods++
		}
		if !m.Shape.Optional {
			if required++; required == 1 || len(having[m.Name]) < len(candidates) {
				candidates = having[m.Name]
			}
		}
	}
	if methods == 0 && !contract.File.Rules.TypedSignatures {
		return
	}
	confidence := graph.Certain
	if !contract.File.Rules.TypedSignatures {
		confidence = graph.Inferred // only names and numbers of parameters were compared
	}
	for _, t := range candidates {
		if t.File.Language.Family != contract.File.Language.Family || !t.File.Sees(contract.File) || !satisfies(t, contract) {
			continue
		}
		if t.Decl().IsNode() && contract.Decl().IsNode() && !slices.Contains(t.Ancestors, contract.Def) {
			d.relations = append(d.relations, relation{t.Def, contract.Def, graph.Implements, confidence})
		}
		for _, want := range contract.Members {
			for _, have := range t.Members {
				if want.File != nil && have.File != nil && meets(have, want) {
					d.add(relation{want.Def, have.Def, graph.Dispatches, confidence})
				}
			}
		}
	}
}

func satisfies(t *resolve.TypeSummary, contract *resolve.TypeSummary) bool {
	return !slices.ContainsFunc(contract.Members, func(want resolve.MemberSummary) bool {
		return !want.Shape.Optional && !slices.ContainsFunc(t.Members, func(have resolve.MemberSummary) bool { return meets(have, want) })
	})
}

func meets(have resolve.MemberSummary, want resolve.MemberSummary) bool {
	if have.Name != want.Name {
		return false
	}
	h, w := have.Shape, want.Shape
	if have.File == nil || want.File == nil || !want.File.Rules.TypedSignatures {
		return want.File == nil || h.Required <= w.Params
	}
	return h.Params == w.Params && h.Results == w.Results && (h.Digest == w.Digest || h.Digest == 0 || w.Digest == 0)
}

// isDynamic reports whether a call of a target may reach another method: whether some
// subtype of its receiver overrides it.
func (d *dispatch) isDynamic(t *resolve.Target) bool {
	overriders, subtypes := d.overriders[t.Def], d.subtypes[t.Receiver]
	switch {
	case t.Receiver.File == nil:
		return false
	case t.Decl().Is(ir.Abstract) || t.Receiver == t.Def && len(overriders) > 0:
		return true
	case len(overriders) <= len(subtypes):
		return slices.ContainsFunc(overriders, func(sub *resolve.TypeSummary) bool { return slices.Contains(sub.Ancestors, t.Receiver) })
	}
	return slices.ContainsFunc(subtypes, func(sub *resolve.TypeSummary) bool {
		return slices.ContainsFunc(sub.Overrides, func(o resolve.Override) bool { return o.Base == t.Def })
	})
}
