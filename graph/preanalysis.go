package graph

import (
	"slices"
	"strings"
	"sync"
)

// TrustSet holds the levels of the entrypoints that reach a node.
type TrustSet uint8

// Tainted reports whether outside input is among them. That is call reachability, not data flow.
func (s TrustSet) Tainted() bool { return s&^(1<<TrustedInternal) != 0 }

func (s TrustSet) String() string {
	var names []string
	for level, name := range trustNames {
		if s&(1<<level) != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, "+")
}

// The names of the subgraphs of pre-analysis. A prefix is followed by a trust level or a class of sink.
const (
	HighBlastSubgraph    = "high_blast_radius"
	EntrypointsSubgraph  = "entrypoints"
	ReachableSubgraph    = "entrypoint_reachable"
	BoundarySubgraph     = "privilege_boundary"
	TaintedSubgraph      = "tainted"
	CyclesSubgraph       = "cycles"
	UnreferencedSubgraph = "unreferenced"
	EntrypointsPrefix    = "entrypoints:"
	SinksPrefix          = "sinks:"
)

// usual is the filter of a question that sets none.
var usual = Filter{MinConfidence: Inferred}

// Preanalysis is what is worked out for all nodes at once, in time linear in the graph.
// It follows what a traversal follows by default, and its subgraphs hold no proxies.
type Preanalysis struct {
	g         *Graph
	trust     []TrustSet // by node
	subgraphs map[string]Subgraph
	cycles    int
	maxRadius func() (radius int, exact bool)
}

// Preanalysis returns the graph's pre-analysis, which the first call computes.
func (g *Graph) Preanalysis() *Preanalysis { return g.preanalysis() }

// Trust returns the levels of the entrypoints that reach a node. An entrypoint reaches itself.
func (p *Preanalysis) Trust(n NodeID) TrustSet { return p.trust[n] }

func (g *Graph) preanalyse() *Preanalysis {
	fl := g.newFlow(usual)
	p := &Preanalysis{g: g, trust: make([]TrustSet, len(g.Nodes)), subgraphs: map[string]Subgraph{}, maxRadius: sync.OnceValues(fl.maxRadius)}
	marks := make([]uint64, fl.next.len())
	entries := make([][]NodeID, len(trustNames))
	for _, e := range g.Entrypoints {
		marks[fl.component[e.Node]] |= 1 << e.Trust
		entries[e.Trust] = append(entries[e.Trust], e.Node)
	}
	fl.spread(marks)
	for n, node := range g.Nodes {
		if node.Kind != Proxy {
			p.trust[n] = TrustSet(marks[fl.component[n]])
		}
	}
	for _, cyclic := range fl.cyclic {
		p.cycles += order(cyclic)
	}

	add := func(name string, nodes []NodeID) { p.subgraphs[name] = g.newSubgraph(name, nodes) }
	add(EntrypointsSubgraph, slices.Concat(entries...))
	for level, nodes := range entries {
		add(EntrypointsPrefix+trustNames[level], nodes)
	}
	sinks := map[string][]NodeID{}
	for _, s := range g.Sinks {
		sinks[s.Class] = append(sinks[s.Class], s.Node)
	}
	for _, class := range SinkClasses {
		add(SinksPrefix+class, sinks[class])
	}
	wide, boundary := fl.wide(), p.boundaries()
	add(HighBlastSubgraph, g.where(func(n NodeID) bool { return wide[fl.component[n]] }))
	add(ReachableSubgraph, g.where(func(n NodeID) bool { return p.trust[n] != 0 }))
	add(TaintedSubgraph, g.where(func(n NodeID) bool { return p.trust[n].Tainted() }))
	add(BoundarySubgraph, g.where(func(n NodeID) bool { return boundary[n] }))
	add(CyclesSubgraph, g.where(func(n NodeID) bool { return fl.cyclic[fl.component[n]] }))
	add(UnreferencedSubgraph, g.where(g.isUnreferenced))
	return p
}

// where returns the nodes, other than proxies, that pass a test.
func (g *Graph) where(keep func(NodeID) bool) []NodeID {
	var found []NodeID
	for n, node := range g.Nodes {
		if node.Kind != Proxy && keep(NodeID(n)) {
			found = append(found, NodeID(n))
		}
	}
	return found
}

// boundaries marks both ends of each call between different trust sets.
func (p *Preanalysis) boundaries() []bool {
	g := p.g
	marked := make([]bool, len(g.Nodes))
	cross := func(from TrustSet, to NodeID) bool {
		differs := p.trust[to] != 0 && p.trust[to] != from
		marked[to] = marked[to] || differs
		return differs
	}
	type dynamicCall struct {
		from   TrustSet
		method NodeID
	}
	crosses, s := map[dynamicCall]bool{}, g.stepper(Forward, usual)
	for i := range g.Edges {
		e := &g.Edges[i]
		from := p.trust[e.From]
		if from == 0 || e.Kind != Calls || !s.follows(e) {
			continue
		}
		if cross(from, e.To) {
			marked[e.From] = true
		}
		if !e.Dynamic {
			continue
		}
		call := dynamicCall{from, e.To}
		if _, known := crosses[call]; !known {
			crosses[call] = false
			for _, d := range s.dispatches(e.To) {
				if cross(from, d.node) {
					crosses[call] = true
				}
			}
		}
		marked[e.From] = marked[e.From] || crosses[call]
	}
	return marked
}

// isUnreferenced gives a callable the benefit of any doubt: even a guess counts as a use.
func (g *Graph) isUnreferenced(n NodeID) bool {
	node := g.Nodes[n]
	if !node.Kind.IsCallable() || node.Is(Exported|Test|Binary) || g.isUsed(n) || g.EntrypointsAt(n) != nil {
		return false
	}
	for e := range g.Out(n) {
		if e.Kind == Dispatches {
			return false
		}
	}
	return !node.Is(Constructor) || !g.isUsed(g.owner(n))
}

func (g *Graph) isUsed(n NodeID) bool {
	for e := range g.In(n) {
		if e.Kind != Contains && e.From != n {
			return true
		}
	}
	return false
}

// PreanalysisReport is a pre-analysis in figures.
type PreanalysisReport struct {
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
func (p *Preanalysis) Report() PreanalysisReport {
	size := func(name string) int { return len(p.subgraphs[name].Nodes) }
	var r PreanalysisReport
	radius, exact := p.maxRadius()
	blast := &r.BlastRadius
	blast.AnnotatedNodes, blast.HighBlastCount = len(p.g.Nodes)-p.g.Summary().Proxies, size(HighBlastSubgraph)
	blast.MaxRadius, blast.AtLeast, blast.Threshold = radius, !exact, BlastThreshold
	r.Entrypoints.Total, r.Entrypoints.ReachableNodes = len(p.g.Entrypoints), size(ReachableSubgraph)
	r.Entrypoints.ByTrustLevel, r.Sinks = map[string]int{}, map[string]int{}
	for _, e := range p.g.Entrypoints {
		r.Entrypoints.ByTrustLevel[e.Trust.String()]++
	}
	r.PrivilegeBoundaries.BoundaryNodes, r.TaintPropagation.TaintedNodes = size(BoundarySubgraph), size(TaintedSubgraph)
	for _, n := range p.g.EntryNodes() {
		r.TaintPropagation.TaintSources += order(p.g.taints(n))
	}
	for _, class := range SinkClasses {
		r.Sinks[class] = size(SinksPrefix + class)
	}
	r.Structure.Cycles, r.Structure.Unreferenced = p.cycles, size(UnreferencedSubgraph)
	return r
}
