package notes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// PreanalysisSource is the source of the annotations that pre-analysis generates.
const PreanalysisSource = "preanalysis"

// listedInAnnotation is the most ids that a generated annotation spells out.
const listedInAnnotation = 5

// Generated returns the annotations that pre-analysis makes of one node.
// Storing them for every node would be quadratic.
func (o *Overlay) Generated(n graph.NodeID) []Annotation {
	g := o.g
	if kind := g.Node(n).Kind; kind == graph.Proxy || kind.IsSymbol() {
		return nil
	}
	down, up := closure(g, n, graph.Forward), closure(g, n, graph.Backward)
	blast := fmt.Sprintf("%d downstream, %d upstream", len(down), len(up))
	critical := slices.DeleteFunc(down, func(n graph.NodeID) bool { return g.Node(n).Complexity == 0 })
	slices.SortFunc(critical, func(a, b graph.NodeID) int {
		return cmp.Or(cmp.Compare(g.Node(b).Complexity, g.Node(a).Complexity), cmp.Compare(g.Node(a).ID, g.Node(b).ID))
	})
	if critical = critical[:min(len(critical), listedInAnnotation)]; len(critical) > 0 {
		blast += "; critical: " + g.ListIDs(critical, listedInAnnotation)
	}
	all := []Annotation{{BlastRadius, blast, PreanalysisSource}}
	for _, transition := range o.Preanalysis().Transitions(n) {
		all = append(all, Annotation{PrivilegeBoundary, transition, PreanalysisSource})
	}
	if sources := slices.DeleteFunc(slices.Insert(up, 0, n), func(n graph.NodeID) bool { return !g.Taints(n) }); len(sources) > 0 {
		all = append(all, Annotation{TaintPropagation, "tainted via: " + g.ListIDs(sources, listedInAnnotation), PreanalysisSource})
	}
	return all
}

// WithGenerated returns the nodes for which an annotation of a kind is generated.
func (o *Overlay) WithGenerated(kind Kind) []graph.NodeID {
	switch kind {
	case BlastRadius:
		return o.g.Where(func(n graph.NodeID) bool { return !o.g.Node(n).Kind.IsSymbol() })
	case PrivilegeBoundary:
		return o.Preanalysis().Subgraph(analysis.BoundarySubgraph).Nodes
	case TaintPropagation:
		return o.Preanalysis().Subgraph(analysis.TaintedSubgraph).Nodes
	}
	return nil
}

// closure returns the transitive callees or callers of n, nearest first, without proxies.
func closure(g *graph.Graph, n graph.NodeID, d graph.Direction) []graph.NodeID {
	reached := analysis.Closure(g, []graph.NodeID{n}, d, analysis.Usual)
	nodes := generic.Map(reached, func(r analysis.Reached) graph.NodeID { return r.Node })
	return slices.DeleteFunc(nodes, func(n graph.NodeID) bool { return g.Node(n).Kind == graph.Proxy })
}
