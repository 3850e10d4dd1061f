package graph

import (
	"cmp"
	"fmt"
	"slices"
)

// PreanalysisSource is the source of the annotations that pre-analysis generates.
const PreanalysisSource = "preanalysis"

// listedInAnnotation is the most ids that a generated annotation spells out.
const listedInAnnotation = 5

// Annotations generates those of one node. Storing them for every node would be quadratic.
func (p *Preanalysis) Annotations(n NodeID) []Annotation {
	g := p.g
	if g.Nodes[n].Kind == Proxy {
		return nil
	}
	down, up := g.closure(n, Forward), g.closure(n, Backward)
	blast := fmt.Sprintf("%d downstream, %d upstream", len(down), len(up))
	critical := slices.DeleteFunc(down, func(n NodeID) bool { return g.Nodes[n].Complexity == 0 })
	slices.SortFunc(critical, func(a, b NodeID) int {
		return cmp.Or(cmp.Compare(g.Nodes[b].Complexity, g.Nodes[a].Complexity), cmp.Compare(g.Nodes[a].ID, g.Nodes[b].ID))
	})
	if critical = critical[:min(len(critical), listedInAnnotation)]; len(critical) > 0 {
		blast += "; critical: " + g.ListIDs(critical, listedInAnnotation)
	}
	all := []Annotation{{BlastRadius, blast, PreanalysisSource}}
	for _, transition := range p.transitions(n) {
		all = append(all, Annotation{PrivilegeBoundary, transition, PreanalysisSource})
	}
	if sources := slices.DeleteFunc(slices.Insert(up, 0, n), func(n NodeID) bool { return !g.taints(n) }); len(sources) > 0 {
		all = append(all, Annotation{TaintPropagation, "tainted via: " + g.ListIDs(sources, listedInAnnotation), PreanalysisSource})
	}
	return all
}

// Annotated returns the nodes for which an annotation of a kind is generated.
func (p *Preanalysis) Annotated(kind AnnotationKind) []NodeID {
	switch kind {
	case BlastRadius:
		return p.g.where(func(NodeID) bool { return true })
	case PrivilegeBoundary:
		return p.subgraphs[BoundarySubgraph].Nodes
	case TaintPropagation:
		return p.subgraphs[TaintedSubgraph].Nodes
	}
	return nil
}

// closure returns the transitive callees or callers of n, nearest first, without proxies.
func (g *Graph) closure(n NodeID, d Direction) []NodeID {
	reached, _ := g.stepper(d, usual).search([]NodeID{n}, 0)
	nodes := convert(reached, func(r Reached) NodeID { return r.Node })
	return slices.DeleteFunc(nodes, func(n NodeID) bool { return g.Nodes[n].Kind == Proxy })
}

func (p *Preanalysis) transitions(n NodeID) []string {
	var found []string
	for _, d := range []Direction{Forward, Backward} {
		p.g.stepper(d, usual).hops(n, Certain, func(h Hop) {
			if from, to := p.trust[h.Site.From], p.trust[h.Callee]; h.Site.Kind == Calls && from != 0 && to != 0 && from != to {
				found = append(found, fmt.Sprintf("trust transition across call: %s -> %s", from, to))
			}
		})
	}
	slices.Sort(found)
	return slices.Compact(found)
}
