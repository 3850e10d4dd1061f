package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sketch builds a small graph by id. A node's kind follows from its id unless it is set.
type sketch struct {
	Data
	line uint32
}

func (s *sketch) node(id string) NodeID {
	if i := slices.IndexFunc(s.Nodes, func(n *Node) bool { return n.ID == id }); i >= 0 {
		return NodeID(i)
	}
	module, member, _ := strings.Cut(id, ":")
	n := &Node{ID: id, Name: lastSegment(id), File: strings.ReplaceAll(module, ".", "/") + ".py"}
	switch {
	case strings.HasPrefix(id, "proxy."):
		n.Kind, n.File = Proxy, ""
	case member == "":
		n.Kind, n.Span = Module, Span{Line: 1, EndLine: 100}
		s.Files = append(s.Files, SourceFile{n.File, "python"})
	case strings.HasPrefix(module, "test"):
		n.Flags = Test
	}
	s.Nodes = append(s.Nodes, n)
	return NodeID(len(s.Nodes) - 1)
}

func (s *sketch) at(id string) *Node {
	n := s.node(id)
	return s.Nodes[n]
}

// edge adds an edge on a line of its own. The result is valid until the next one.
func (s *sketch) edge(from string, kind EdgeKind, to string) *Edge {
	s.line++
	s.Edges = append(s.Edges, Edge{From: s.node(from), To: s.node(to), Kind: kind, Site: Span{Line: s.line, EndLine: s.line}})
	return &s.Edges[len(s.Edges)-1]
}

func (s *sketch) calls(chain ...string) {
	for i := range chain[1:] {
		s.edge(chain[i], Calls, chain[i+1])
	}
}

// guess adds an unresolved call and its candidates.
func (s *sketch) guess(from, text string, candidates ...string) {
	e := s.edge(from, Calls, UnresolvedPrefix+text)
	e.Reason = UnknownReceiver
	site := e.Site
	for _, to := range candidates {
		e := s.edge(from, Calls, to)
		e.Site, e.Confidence = site, Uncertain
	}
}

func idsOf(g *Graph, nodes []NodeID) string { return g.ListIDs(nodes, len(nodes)) }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// randomData returns a graph with every sort of edge that a traversal treats differently.
func randomData(r *rand.Rand, nodes, edges int) Data {
	var d Data
	for i := range nodes {
		n := &Node{ID: fmt.Sprintf("pkg.m%d:T.f%d", i/20, i), Name: fmt.Sprint("f", i), File: fmt.Sprintf("pkg/m%d.go", i/20)}
		if r.IntN(6) == 0 {
			n.Flags = Test
		}
		d.Nodes = append(d.Nodes, n)
	}
	kinds := []EdgeKind{Calls, Calls, Calls, Calls, References, Dispatches, TypeUses}
	for i := range edges {
		d.Edges = append(d.Edges, Edge{
			From: NodeID(i * nodes / edges), To: NodeID(r.IntN(nodes)), Site: Span{Line: uint32(i + 1), EndLine: uint32(i + 1)},
			Kind: kinds[r.IntN(len(kinds))], Confidence: Confidence(max(0, r.IntN(5)-2)), Dynamic: r.IntN(3) == 0,
		})
	}
	return d
}
