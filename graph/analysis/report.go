package analysis

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Report is a pre-analysis in figures.
type Report struct {
	BlastRadius struct {
		AnnotatedNodes int  `json:"annotated_nodes"`
		HighBlastCount int  `json:"high_blast_count"`
		MaxRadius      int  `json:"max_radius"`
		AtLeast        bool `json:"max_radius_is_lower_bound,omitempty"`
		Threshold      int  `json:"threshold"`
	} `json:"blast_radius"`
	Entrypoints struct {
		Total          int            `json:"total_entrypoints"`
		ReachableNodes int            `json:"reachable_nodes"`
		ByTrustLevel   map[string]int `json:"by_trust_level"`
	} `json:"entrypoints"`
	PrivilegeBoundaries struct {
		BoundaryNodes int `json:"boundary_nodes"`
	} `json:"privilege_boundaries"`
	TaintPropagation struct {
		TaintedNodes int `json:"tainted_nodes"`
		TaintSources int `json:"taint_sources"`
	} `json:"taint_propagation"`
	Sinks     map[string]int `json:"sinks"` // functions, by class
	Structure struct {
		Cycles       int `json:"cycles"` // groups of nodes that all reach each other
		Unreferenced int `json:"unreferenced"`
	} `json:"structure"`
}

// Report returns the figures.
func (p *Preanalysis) Report() Report {
	size := func(name string) int { return len(p.subgraphs[name].Nodes) }
	var r Report
	radius, exact := p.maxRadius()
	blast := &r.BlastRadius
	blast.AnnotatedNodes, blast.HighBlastCount = p.g.NodeCount()-p.g.Summary().Proxies, size(HighBlastSubgraph)
	blast.MaxRadius, blast.AtLeast, blast.Threshold = radius, !exact, BlastThreshold
	r.Entrypoints.Total, r.Entrypoints.ReachableNodes = len(p.g.Entrypoints()), size(ReachableSubgraph)
	r.Entrypoints.ByTrustLevel, r.Sinks = map[string]int{}, map[string]int{}
	for _, e := range p.g.Entrypoints() {
		r.Entrypoints.ByTrustLevel[e.Trust.String()]++
	}
	r.PrivilegeBoundaries.BoundaryNodes, r.TaintPropagation.TaintedNodes = size(BoundarySubgraph), size(TaintedSubgraph)
	for _, n := range p.g.EntryNodes() {
		r.TaintPropagation.TaintSources += generic.OneIf(p.g.Taints(n))
	}
	for _, class := range graph.SinkClasses {
		if _, offered := p.subgraphs[SinksPrefix+class]; offered {
			r.Sinks[class] = size(SinksPrefix + class)
		}
	}
	r.Structure.Cycles, r.Structure.Unreferenced = p.cycles, size(UnreferencedSubgraph)
	return r
}
