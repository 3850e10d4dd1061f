package analysis

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

var trustNames = graph.Trust(0).Names()

// TrustSet holds the levels of the entrypoints that reach a node.
type TrustSet uint8

// Tainted reports whether outside input is among them. That is call reachability, not data flow.
func (s TrustSet) Tainted() bool { return s&^(1<<graph.TrustedInternal) != 0 }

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
	// These are made only where there are contracts.
	UnguardedSubgraph     = EntrypointsPrefix + "unguarded"
	ExternalCallsSubgraph = SinksPrefix + "external"
)

// HasSink reports whether the subgraph of a name is of the functions that make such a call.
func HasSink(subgraph string, s graph.Sink) bool {
	return subgraph == SinksPrefix+s.Class || subgraph == ExternalCallsSubgraph && slices.Contains(graph.ExternalCallClasses, s.Class)
}

// These name the dead code, and the code that has no known use but a sign of one. They need
// the uses of every declaration, so pre-analysis does not make them.
const (
	UnusedSubgraph      = "unused"
	MaybeUnusedSubgraph = "maybe_unused"
)

// DeadSubgraphs lists both.
var DeadSubgraphs = []string{MaybeUnusedSubgraph, UnusedSubgraph}

// Preanalysis is what is worked out for all nodes at once, in time linear in the graph.
// It follows what a traversal follows by default, and its subgraphs hold no proxies.
type Preanalysis struct {
	g         *graph.Graph
	trust     []TrustSet // by node
	subgraphs map[string]Subgraph
	cycles    int
	maxRadius func() (radius int, exact bool)
}

// Subgraph returns the one with a name. It is empty if pre-analysis makes none such.
func (p *Preanalysis) Subgraph(name string) Subgraph { return p.subgraphs[name] }

// Subgraphs yields them all, in no order.
func (p *Preanalysis) Subgraphs() iter.Seq[Subgraph] { return maps.Values(p.subgraphs) }

// Trust returns the levels of the entrypoints that reach a node. An entrypoint reaches itself.
func (p *Preanalysis) Trust(n graph.NodeID) TrustSet { return p.trust[n] }

// Preanalyse works out the pre-analysis of a graph.
func Preanalyse(g *graph.Graph) *Preanalysis {
	fl := newFlow(g, Usual)
	p := &Preanalysis{g: g, trust: make([]TrustSet, g.IDLimit()), subgraphs: map[string]Subgraph{}, maxRadius: sync.OnceValues(fl.maxRadius)}
	marks := make([]uint64, fl.next.len())
	entries := make([][]graph.NodeID, len(trustNames))
	for _, e := range g.Entrypoints() {
		marks[fl.component[e.Node]] |= 1 << e.Trust
		entries[e.Trust] = append(entries[e.Trust], e.Node)
	}
	fl.spread(marks)
	for n, node := range g.Nodes() {
		if node.Kind != graph.Proxy {
			p.trust[n] = TrustSet(marks[fl.component[n]])
		}
	}
	for _, cyclic := range fl.cyclic {
		p.cycles += generic.OneIf(cyclic)
	}

	add := func(name string, nodes []graph.NodeID) { p.subgraphs[name] = NewSubgraph(g, name, nodes) }
	add(EntrypointsSubgraph, slices.Concat(entries...))
	for level, nodes := range entries {
		add(EntrypointsPrefix+trustNames[level], nodes)
	}
	sinks := map[string][]graph.NodeID{}
	for _, s := range g.Sinks() {
		sinks[s.Class] = append(sinks[s.Class], s.Node)
	}
	hasContracts := len(g.Where(func(n graph.NodeID) bool { return g.Node(n).Kind == graph.Contract || g.Node(n).Kind == graph.Library })) > 0
	var external, unguarded []graph.NodeID
	for _, class := range graph.SinkClasses {
		if slices.Contains(graph.ExternalCallClasses, class) {
			external = append(external, sinks[class]...)
		}
		if hasContracts || sinks[class] != nil || !slices.Contains(graph.ContractSinkClasses, class) {
			add(SinksPrefix+class, sinks[class])
		}
	}
	for _, e := range g.Entrypoints() {
		if e.Contract != nil && len(e.Contract.Unguarded) > 0 {
			unguarded = append(unguarded, e.Node)
		}
	}
	if hasContracts {
		add(ExternalCallsSubgraph, external)
		add(UnguardedSubgraph, unguarded)
	}
	wide, boundary := fl.wide(), p.boundaries()
	add(HighBlastSubgraph, g.Where(func(n graph.NodeID) bool { return wide[fl.component[n]] }))
	add(ReachableSubgraph, g.Where(func(n graph.NodeID) bool { return p.trust[n] != 0 }))
	add(TaintedSubgraph, g.Where(func(n graph.NodeID) bool { return p.trust[n].Tainted() }))
	add(BoundarySubgraph, g.Where(func(n graph.NodeID) bool { return boundary[n] }))
	add(CyclesSubgraph, g.Where(func(n graph.NodeID) bool { return fl.cyclic[fl.component[n]] }))
	cutNames := map[string]bool{}
	for _, e := range g.CutCalls() {
		cutNames[g.Node(e.To).Name] = true
	}
	add(UnreferencedSubgraph, g.Where(func(n graph.NodeID) bool { return isUnreferenced(g, n) && !cutNames[CalledName(g, n)] }))
	return p
}

// boundaries marks both ends of each call between different trust sets.
func (p *Preanalysis) boundaries() []bool {
	g := p.g
	marked := make([]bool, g.IDLimit())
	cross := func(from TrustSet, to graph.NodeID) bool {
		differs := p.trust[to] != 0 && p.trust[to] != from
		marked[to] = marked[to] || differs
		return differs
	}
	type dynamicCall struct {
		from   TrustSet
		method graph.NodeID
	}
	crosses, s := map[dynamicCall]bool{}, newStepper(g, graph.Forward, Usual)
	for e := range g.Edges() {
		from := p.trust[e.From]
		if from == 0 || e.Kind != graph.Calls || !s.follows(e) {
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
func isUnreferenced(g *graph.Graph, n graph.NodeID) bool {
	node := g.Node(n)
	if !node.Kind.IsCallable() || node.Is(graph.Exported|graph.Test|graph.Binary|graph.Hook) || isUsed(g, n) || g.EntrypointsAt(n) != nil {
		return false
	}
	for e := range g.Out(n) {
		if e.Kind == graph.Dispatches {
			return false
		}
	}
	if node.Is(graph.Overridable) && extendsLibrary(g, g.Owner(n)) {
		return false
	}
	return !node.Is(graph.Constructor) || !isUsed(g, g.Owner(n))
}

// maxAncestors keeps a long chain of subclasses from taking quadratic time. Past it, a library's is assumed.
const maxAncestors = 64

// extendsLibrary reports whether a type has an ancestor outside the repository.
func extendsLibrary(g *graph.Graph, t graph.NodeID) bool {
	ancestry := []graph.NodeID{t}
	for i := 0; i < len(ancestry); i++ {
		if i == maxAncestors || g.Node(ancestry[i]).Kind == graph.Proxy {
			return true
		}
		for e := range g.Out(ancestry[i]) {
			if (e.Kind == graph.Inherits || e.Kind == graph.Implements) && !slices.Contains(ancestry, e.To) {
				ancestry = append(ancestry, e.To)
			}
		}
	}
	return false
}

func isUsed(g *graph.Graph, n graph.NodeID) bool {
	for e := range g.In(n) {
		if e.Kind != graph.Contains && e.From != n {
			return true
		}
	}
	return false
}

// Transitions spells the changes of trust across the calls to and from a node.
func (p *Preanalysis) Transitions(n graph.NodeID) []string {
	var found []string
	for _, d := range []graph.Direction{graph.Forward, graph.Backward} {
		newStepper(p.g, d, Usual).hops(n, graph.Certain, func(h Hop) {
			if from, to := p.trust[h.Site.From], p.trust[h.Callee]; h.Site.Kind == graph.Calls && from != 0 && to != 0 && from != to {
				found = append(found, fmt.Sprintf("trust transition across call: %s -> %s", from, to))
			}
		})
	}
	slices.Sort(found)
	return slices.Compact(found)
}
