// Package graphjson is the JSON form of a graph: graph.json, and the parts of it that answers quote.
//
// Equal graphs give equal bytes. Snapshots store this form, so every later release reads what an
// earlier one wrote: a key or a value may be added, and none may change its meaning.
package graphjson

import (
	"fmt"

	"github.com/trailmark-mcp/trailmark/graph"
)

// SchemaVersion is the version of the JSON formats.
const SchemaVersion = 1

// Location is the JSON form of a Span in a file. A proxy has the zero Location.
type Location struct {
	FilePath  string `json:"file_path"`
	StartLine uint32 `json:"start_line"`
	EndLine   uint32 `json:"end_line"`
	StartCol  uint32 `json:"start_col"`
	EndCol    uint32 `json:"end_col"`
}

// locate returns the span as a location in file.
func locate(s graph.Span, file string) Location {
	return Location{file, s.Line, s.EndLine, s.Col, s.EndCol}
}

func (l Location) span() graph.Span {
	return graph.Span{Line: l.StartLine, Col: l.StartCol, EndLine: l.EndLine, EndCol: l.EndCol}
}

// Node is the JSON form of a whole node.
type Node struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	Kind     graph.NodeKind `json:"kind"`
	Location Location       `json:"location"`
	NodeDetail
}

// NodeDetail is the part of Node that a brief row leaves out.
type NodeDetail struct {
	Parameters     []graph.Parameter `json:"parameters,omitempty"`
	ReturnType     *graph.Type       `json:"return_type,omitempty"`
	ExceptionTypes []graph.Type      `json:"exception_types,omitempty"`
	Complexity     int32             `json:"cyclomatic_complexity,omitempty"`
	Branches       []Branch          `json:"branches,omitempty"`
	Docstring      string            `json:"docstring,omitempty"`
	TypeParameters []string          `json:"type_parameters,omitempty"`
	Attributes     NodeAttributes    `json:"attributes,omitzero"`
	Origin         string            `json:"origin,omitempty"`
}

// Branch is the JSON form of a Branch.
type Branch struct {
	Location  Location `json:"location"`
	Condition string   `json:"condition"`
}

// NodeAttributes is the JSON form of a node's flags and body hash.
type NodeAttributes struct {
	Test        bool   `json:"test,omitempty"`
	Generated   bool   `json:"generated,omitempty"`
	Exported    bool   `json:"exported,omitempty"`
	Abstract    bool   `json:"abstract,omitempty"`
	Constructor bool   `json:"constructor,omitempty"`
	Getter      bool   `json:"getter,omitempty"`
	Static      bool   `json:"static,omitempty"`
	Hook        bool   `json:"hook,omitempty"`
	Overridable bool   `json:"overridable,omitempty"`
	BodyHash    string `json:"body_hash,omitempty"` // hexadecimal
}

// attributeFlags names the flags in the order of NodeAttributes.fields.
var attributeFlags = [...]struct {
	flag graph.NodeFlags
	key  string
}{
	{graph.Test, "test"}, {graph.Generated, "generated"}, {graph.Exported, "exported"},
	{graph.Abstract, "abstract"}, {graph.Constructor, "constructor"}, {graph.Getter, "getter"}, {graph.Static, "static"},
	{graph.Hook, "hook"}, {graph.Overridable, "overridable"},
}

func (a *NodeAttributes) fields() [len(attributeFlags)]*bool {
	return [...]*bool{&a.Test, &a.Generated, &a.Exported, &a.Abstract, &a.Constructor, &a.Getter, &a.Static, &a.Hook, &a.Overridable}
}

// Edge is the JSON form of an edge.
type Edge struct {
	Source     string           `json:"source"`
	Target     string           `json:"target"`
	Kind       graph.EdgeKind   `json:"kind"`
	Confidence graph.Confidence `json:"confidence"`
	Location   Location         `json:"location,omitzero"`
	Attributes EdgeAttributes   `json:"attributes,omitzero"`
}

// EdgeAttributes qualify an Edge.
type EdgeAttributes struct {
	Dynamic bool         `json:"dynamic,omitempty"`
	Reason  graph.Reason `json:"reason,omitempty"`
	Via     graph.Via    `json:"via,omitempty"`
	// Declared says that links.toml added the edge.
	Declared    bool   `json:"declared,omitempty"`
	Description string `json:"description,omitempty"`
}

const syntheticOrigin, binaryOrigin = "synthetic", "binary"

func originOf(n *graph.Node) string {
	switch {
	case n.Kind == graph.Proxy:
		return "proxy"
	case n.Is(graph.Binary):
		return binaryOrigin
	case n.Is(graph.Synthetic):
		return syntheticOrigin
	}
	return "source"
}

// NodeOf returns the JSON form of a node.
func NodeOf(g *graph.Graph, id graph.NodeID) Node {
	n := g.Node(id)
	d := n.Detail()
	j := Node{n.ID, n.Name, n.Kind, locate(n.Span, n.File), NodeDetail{
		Parameters: d.Parameters, ReturnType: d.ReturnType, ExceptionTypes: g.Raises(id),
		Complexity: n.Complexity, Docstring: d.Docstring, TypeParameters: d.TypeParameters, Origin: originOf(n),
	}}
	for _, b := range d.Branches {
		j.Branches = append(j.Branches, Branch{locate(b.Span, n.File), b.Condition})
	}
	for i, field := range j.Attributes.fields() {
		*field = n.Is(attributeFlags[i].flag)
	}
	if n.BodyHash != 0 {
		j.Attributes.BodyHash = fmt.Sprintf("%x", n.BodyHash)
	}
	return j
}

// NodesOf returns the JSON forms of nodes. The result is never nil.
func NodesOf(g *graph.Graph, ids []graph.NodeID) []Node {
	all := make([]Node, len(ids))
	for i, id := range ids {
		all[i] = NodeOf(g, id)
	}
	return all
}
