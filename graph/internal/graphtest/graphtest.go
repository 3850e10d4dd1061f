// Package graphtest builds the graphs that the tests of the packages under graph ask about.
package graphtest

import (
	"fmt"
	"hash/crc64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Sketch builds a small graph by id. A node's kind follows from its id unless it is set.
type Sketch struct {
	graph.Data
	line uint32
}

// Node returns the node with an id, which it adds if there is none.
func (s *Sketch) Node(id string) graph.NodeID {
	if i := slices.IndexFunc(s.Nodes, func(n *graph.Node) bool { return n.ID == id }); i >= 0 {
		return graph.NodeID(i)
	}
	module, member, _ := strings.Cut(id, ":")
	n := &graph.Node{ID: id, Name: graph.LastSegment(id), File: strings.ReplaceAll(module, ".", "/") + ".py"}
	switch {
	case strings.HasPrefix(id, "proxy."):
		n.Kind, n.File = graph.Proxy, ""
	case member == "":
		n.Kind, n.Span = graph.Module, graph.Span{Line: 1, EndLine: 100}
		s.Files = append(s.Files, graph.SourceFile{Path: n.File, Language: "python"})
	case strings.HasPrefix(module, "test"):
		n.Flags = graph.Test
	}
	s.Nodes = append(s.Nodes, n)
	return graph.NodeID(len(s.Nodes) - 1)
}

// At is Node, for changing the node.
func (s *Sketch) At(id string) *graph.Node {
	n := s.Node(id)
	return s.Nodes[n]
}

// Edge adds an edge on a line of its own. The result is valid until the next one.
func (s *Sketch) Edge(from string, kind graph.EdgeKind, to string) *graph.Edge {
	s.line++
	s.Edges = append(s.Edges, graph.Edge{From: s.Node(from), To: s.Node(to), Kind: kind, Site: graph.Span{Line: s.line, EndLine: s.line}})
	return &s.Edges[len(s.Edges)-1]
}

// Calls adds a call from each node to the next.
func (s *Sketch) Calls(chain ...string) {
	for i := range chain[1:] {
		s.Edge(chain[i], graph.Calls, chain[i+1])
	}
}

// Guess adds an unresolved call and its candidates.
func (s *Sketch) Guess(from, text string, candidates ...string) {
	e := s.Edge(from, graph.Calls, graph.UnresolvedPrefix+text)
	e.Reason = graph.UnknownReceiver
	site := e.Site
	for _, to := range candidates {
		e := s.Edge(from, graph.Calls, to)
		e.Site, e.Confidence = site, graph.Uncertain
	}
}

// IDs spells a list of nodes.
func IDs(g *graph.Graph, nodes []graph.NodeID) string { return g.ListIDs(nodes, len(nodes)) }

// Equal fails the test unless got is what is wanted.
func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// RandomData returns a graph with every sort of edge that a traversal treats differently.
func RandomData(r *rand.Rand, nodes, edges int) graph.Data {
	var d graph.Data
	for i := range nodes {
		n := &graph.Node{ID: fmt.Sprintf("pkg.m%d:T.f%d", i/20, i), Name: fmt.Sprint("f", i), File: fmt.Sprintf("pkg/m%d.go", i/20)}
		if r.IntN(6) == 0 {
			n.Flags = graph.Test
		}
		d.Nodes = append(d.Nodes, n)
	}
	kinds := []graph.EdgeKind{graph.Calls, graph.Calls, graph.Calls, graph.Calls, graph.References, graph.Dispatches, graph.TypeUses}
	for i := range edges {
		d.Edges = append(d.Edges, graph.Edge{
			From: graph.NodeID(i * nodes / edges), To: graph.NodeID(r.IntN(nodes)), Site: graph.Span{Line: uint32(i + 1), EndLine: uint32(i + 1)},
			Kind: kinds[r.IntN(len(kinds))], Confidence: graph.Confidence(max(0, r.IntN(5)-2)), Dynamic: r.IntN(3) == 0,
		})
	}
	return d
}

// Repeated returns a file that defines f once for each word. A word's letters stand for
// the body, and any digits for the signature.
func Repeated(words string) *graph.Graph {
	var s Sketch
	s.Node("a")
	for i, word := range strings.Fields(words) {
		n := s.At(strings.TrimSuffix(fmt.Sprint("a:f#", i+1), "#1"))
		n.BodyHash = Hash(word)
		n.Describe = func() graph.Detail {
			return graph.Detail{Parameters: []graph.Parameter{{Name: strings.Trim(word, "abcxyz")}}}
		}
	}
	return graph.New(s.Data)
}

// Names returns a graph with ids of every form, many of them alike.
func Names() *graph.Graph {
	var s Sketch
	for _, id := range []string{
		"main", "main:main", "app.store", "app.store:Store.save", "app.store:DiskStore.save", "app.store:connect",
		"app.store:dumps", "tests:save", "app.io:W.write(int)", "app.io:W.write(java.lang.String)", "app.io:init", "app.io:init#2",
		`app.a\.b`, graph.ExternalPrefix + "json.dumps", graph.ExternalPrefix + "os/exec.Command", graph.UnresolvedPrefix + "db.connect",
	} {
		s.Node(id)
	}
	s.At("app.store:Store").Kind = graph.Class
	s.At("app.store:Store").Span = graph.Span{Line: 3, EndLine: 9}
	s.At("app.store:Store.save").Span = graph.Span{Line: 5, EndLine: 7}
	return graph.New(s.Data)
}

// RandomSurface returns a random graph with a few proxies, entrypoints and sinks.
func RandomSurface(r *rand.Rand, nodes, edges int) graph.Data {
	d := RandomData(r, nodes, edges)
	for n, node := range d.Nodes {
		switch r.IntN(10) {
		case 0:
			node.Kind = graph.Proxy
		case 1, 2:
			d.Entrypoints = append(d.Entrypoints, graph.Entrypoint{Node: graph.NodeID(n), Trust: graph.Trust(r.IntN(3))})
		case 3, 4:
			d.Sinks = append(d.Sinks, graph.Sink{Node: graph.NodeID(n), Class: "exec", Callee: "system"})
		}
	}
	return d
}

// Hash returns a body hash that stands for some code.
func Hash(code string) uint64 { return crc64.Checksum([]byte(code), crc64.MakeTable(crc64.ECMA)) }
