package analysis

import (
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func TestWhichCutCallsMayRunAFunction(t *testing.T) {
	var s graphtest.Sketch
	cut := func(from, callee string, reason graph.Reason) {
		s.Edge(from, graph.Calls, graph.UnresolvedPrefix+callee).Reason = reason
	}
	s.At("a:T.save").Kind = graph.Method
	s.At("a:T.size").Flags = graph.Getter
	s.Edge("a:setup", graph.References, "a:stored")
	s.Edge("a:setup", graph.References, "a:T.size")
	s.Edge("tests:setup", graph.References, "a:mocked")
	s.Calls("a:setup", "a:called")
	s.Node("a:unused")
	cut("a:method", "x.save", graph.TooManyValues)
	cut("a:field", "x.callback", graph.TooManySources)
	cut("a:variable", "save", graph.TooManyAssignments)
	cut("a:overloaded", "print", graph.TooManyDeclarations)
	cut("a:unknown", "fn", graph.FunctionValue)
	cut("tests:run", "fn", graph.TooManyItems)
	g, noTests := graph.New(s.Data), Filter{MinConfidence: graph.Inferred, SkipTests: true}
	for _, c := range []struct {
		id   string
		f    Filter
		want string
	}{
		{"a:stored", Usual, "a:field, a:variable, tests:run"},
		{"a:stored", noTests, "a:field, a:variable"},
		{"a:mocked", noTests, ""},
		{"a:T.save", Usual, "a:method, a:variable"},
		{"a:T.size", Usual, ""},
		{"a:called", Usual, ""},
	} {
		callers := generic.Map(CutCallsTo(g, []graph.NodeID{s.Node(c.id)}, c.f), func(e *graph.Edge) graph.NodeID { return e.From })
		graphtest.Equal(t, c.id, graphtest.IDs(g, callers), c.want)
	}
	unreferenced := func(id string) bool {
		return slices.Contains(Preanalyse(g).Subgraph(UnreferencedSubgraph).Nodes, s.Node(id))
	}
	graphtest.Equal(t, "a method that a cut call names", unreferenced("a:T.save"), false)
	graphtest.Equal(t, "a function that none names", unreferenced("a:unused"), true)
}
