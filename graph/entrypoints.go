package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

var trustNames = []string{
	UntrustedExternal: "untrusted_external", SemiTrustedExternal: "semi_trusted_external", TrustedInternal: "trusted_internal",
}

// The values that the fields of an Entrypoint and of a Sink can have. Assets go from the most valuable.
var (
	EntrypointKinds = []string{"user_input", "api", "database", "file_system", "third_party"}
	AssetValues     = []string{"high", "medium", "low"}
	SinkClasses     = slices.Concat([]string{"exec", "sql", "eval", "deserialize", "file", "network"}, ContractSinkClasses, []string{DataSink})
	// ContractSinkClasses are those that only smart contracts have. In ExternalCallClasses, other code runs.
	ContractSinkClasses = []string{"selfdestruct", "delegatecall", "call", "transfer", "staticcall", "assembly"}
	ExternalCallClasses = ContractSinkClasses[1:5:5]
)

func (t Trust) String() string { return trustNames[t] }

// MarshalText returns the level's name.
func (t Trust) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a level's name.
func (t *Trust) UnmarshalText(text []byte) error {
	return generic.ParseName(t, "trust level", trustNames, text)
}

// Names lists the names of all levels, the least trusted first.
func (Trust) Names() []string { return slices.Clone(trustNames) }

// Taints reports whether input at this level comes from outside.
func (t Trust) Taints() bool { return t != TrustedInternal }

// Label says in a few words how input arrives: "GET /users", "external payable", or else the framework or the kind.
func (e Entrypoint) Label() string {
	if e.Method != "" && e.Path != "" {
		return e.Method + " " + e.Path
	} else if c := e.Contract; c != nil {
		return strings.TrimSuffix(c.Visibility+" "+c.Mutability, " nonpayable")
	}
	return cmp.Or(e.Path, e.Method, e.Framework, e.Kind)
}

// Entrypoints returns the entrypoints, in the graph's order.
func (g *Graph) Entrypoints() []Entrypoint { return g.parts.Entrypoints }

// Sinks returns the dangerous calls, in the graph's order.
func (g *Graph) Sinks() []Sink { return g.parts.Sinks }

// AttackSurface returns the entrypoints, the most exposed first. The result is never nil.
func (g *Graph) AttackSurface() []Entrypoint {
	all := append([]Entrypoint{}, g.parts.Entrypoints...)
	slices.SortStableFunc(all, func(a, b Entrypoint) int {
		return cmp.Or(cmp.Compare(a.Trust, b.Trust),
			slices.Index(AssetValues, a.AssetValue)-slices.Index(AssetValues, b.AssetValue),
			generic.OneIf(a.Path == "")-generic.OneIf(b.Path == ""), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method),
			cmp.Compare(g.Node(a.Node).ID, g.Node(b.Node).ID))
	})
	return all
}

// EntrypointsAt returns the ways in which input arrives at a node, the most exposed first.
func (g *Graph) EntrypointsAt(n NodeID) []Entrypoint { return g.surface().entrypoints[n] }

// SinksIn returns the dangerous calls that a node makes.
func (g *Graph) SinksIn(n NodeID) []Sink { return g.surface().sinks[n] }

// EntryNodes returns the distinct nodes of the entrypoints, the most exposed first.
func (g *Graph) EntryNodes() []NodeID { return g.surface().entryNodes }

// surfaceIndex holds entrypoints and sinks by node.
type surfaceIndex struct {
	entryNodes  []NodeID
	entrypoints map[NodeID][]Entrypoint
	sinks       map[NodeID][]Sink
}

func (g *Graph) indexSurface() *surfaceIndex {
	x := &surfaceIndex{entrypoints: map[NodeID][]Entrypoint{}, sinks: map[NodeID][]Sink{}}
	for _, e := range g.AttackSurface() {
		if x.entrypoints[e.Node] == nil {
			x.entryNodes = append(x.entryNodes, e.Node)
		}
		x.entrypoints[e.Node] = append(x.entrypoints[e.Node], e)
	}
	for _, s := range g.parts.Sinks {
		x.sinks[s.Node] = append(x.sinks[s.Node], s)
	}
	return x
}

// Taints reports whether outside input arrives at the node itself.
func (g *Graph) Taints(n NodeID) bool {
	at := g.EntrypointsAt(n)
	return len(at) > 0 && at[0].Trust.Taints()
}
