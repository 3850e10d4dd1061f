package analysis

import (
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func TestRaisers(t *testing.T) {
	var s graphtest.Sketch
	s.Raises = map[graph.NodeID][]graph.Type{
		s.Node("tests:t"): {{Name: "KeyError"}},
		s.Node("a:sub"):   {{Name: "Missing", Module: "a", Supertypes: []string{"builtins.KeyError", "builtins.Exception"}}},
		s.Node("a:decoy"): {{Name: "MyKeyError"}},
	}
	g := graph.New(s.Data)
	graphtest.Equal(t, "subtypes", graphtest.IDs(g, Raisers(g, "KeyError")), "a:sub, tests:t")
	graphtest.Equal(t, "by id", graphtest.IDs(g, Raisers(g, "a:Missing")), "a:sub")
	graphtest.Equal(t, "another module", graphtest.IDs(g, Raisers(g, "b.Missing")), "")
}
