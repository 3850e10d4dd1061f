package notes

import (
	"errors"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func TestNoteNeverSlides(t *testing.T) {
	const orphan = 0
	for _, c := range []struct {
		then string
		on   graph.NodeID
		now  string
		want graph.NodeID
	}{
		{"a", 1, "x", 1},
		{"a", 1, "", orphan},
		{"a", 1, "x a", 2},
		{"a", 1, "x y", orphan},
		{"a", 1, "a a", orphan},
		{"a b", 1, "b", orphan},
		{"a b", 2, "b", 1},
		{"a b", 1, "b a", 2},
		{"a b", 1, "b x", orphan},
		{"a b c", 2, "a x c", 2},
		{"a b c", 2, "x y c", orphan},
		{"a a", 2, "x a a", 3},
		{"a a", 2, "a", orphan},
		{"a1", 1, "b2 x1", 2},
		{"a1 b2", 1, "x2", orphan},
	} {
		got, found := NewFinder(graphtest.Repeated(c.now)).Locate(NewFinder(graphtest.Repeated(c.then)).AnchorOf(c.on))
		if got != c.want || found != (c.want != orphan) {
			t.Errorf("number %d of %q is %d (%v) in %q; want %d", c.on, c.then, got, found, c.now, c.want)
		}
	}
}

func TestGeneratedAnnotations(t *testing.T) {
	var s graphtest.Sketch
	s.Calls("a:route", "a:shared", "a:deep", graph.ExternalPrefix+"os.system")
	s.Calls("a:main", "a:shared")
	s.At("a:deep").Complexity, s.At("a:shared").Complexity = 9, 2
	s.Entrypoints = []graph.Entrypoint{{Node: s.Node("a:route")}, {Node: s.Node("a:main"), Trust: graph.TrustedInternal}}
	g := graph.New(s.Data)
	for id, want := range map[string]string{
		"a:route": "2 downstream, 0 upstream; critical: a:deep, a:shared | trust transition across call: untrusted_external -> trusted_internal+untrusted_external | tainted via: a:route",
		"a:main":  "2 downstream, 0 upstream; critical: a:deep, a:shared | trust transition across call: trusted_internal -> trusted_internal+untrusted_external",
		"a:deep":  "0 downstream, 3 upstream | tainted via: a:route",
	} {
		graphtest.Equal(t, id, strings.Join(generic.Map(NewOverlay(g, nil).Generated(s.Node(id)), func(a Annotation) string { return a.Description }), " | "), want)
	}
}

func TestAWrongSubgraphListsTheRightOnes(t *testing.T) {
	_, err := NewOverlay(graphtest.Names(), nil).Subgraph("taint")
	if !errors.Is(err, graph.ErrNotFound) || !strings.Contains(err.Error(), "tainted") {
		t.Errorf("got %v", err)
	}
}
