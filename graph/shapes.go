package graph

import "fmt"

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

// In returns the span as a location in file.
func (s Span) In(file string) Location { return Location{file, s.Line, s.EndLine, s.Col, s.EndCol} }

func (l Location) span() Span {
	return Span{Line: l.StartLine, Col: l.StartCol, EndLine: l.EndLine, EndCol: l.EndCol}
}

// NodeJSON is the JSON form of a whole node.
type NodeJSON struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Kind     NodeKind `json:"kind"`
	Location Location `json:"location"`
	NodeDetailJSON
}

// NodeDetailJSON is the part of NodeJSON that a brief row leaves out.
type NodeDetailJSON struct {
	Parameters     []Parameter    `json:"parameters,omitempty"`
	ReturnType     *Type          `json:"return_type,omitempty"`
	ExceptionTypes []Type         `json:"exception_types,omitempty"`
	Complexity     int32          `json:"cyclomatic_complexity,omitempty"`
	Branches       []BranchJSON   `json:"branches,omitempty"`
	Docstring      string         `json:"docstring,omitempty"`
	TypeParameters []string       `json:"type_parameters,omitempty"`
	Attributes     NodeAttributes `json:"attributes,omitzero"`
	Origin         string         `json:"origin,omitempty"`
}

// BranchJSON is the JSON form of a Branch.
type BranchJSON struct {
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
	BodyHash    string `json:"body_hash,omitempty"` // hexadecimal
}

// attributeFlags names the flags in the order of NodeAttributes.fields.
var attributeFlags = [...]struct {
	flag NodeFlags
	key  string
}{
	{Test, "test"}, {Generated, "generated"}, {Exported, "exported"},
	{Abstract, "abstract"}, {Constructor, "constructor"}, {Getter, "getter"}, {Static, "static"},
}

func (a *NodeAttributes) fields() [len(attributeFlags)]*bool {
	return [...]*bool{&a.Test, &a.Generated, &a.Exported, &a.Abstract, &a.Constructor, &a.Getter, &a.Static}
}

// EdgeJSON is the JSON form of an edge.
type EdgeJSON struct {
	Source     string         `json:"source"`
	Target     string         `json:"target"`
	Kind       EdgeKind       `json:"kind"`
	Confidence Confidence     `json:"confidence"`
	Location   Location       `json:"location,omitzero"`
	Attributes EdgeAttributes `json:"attributes,omitzero"`
}

// EdgeAttributes qualify an EdgeJSON.
type EdgeAttributes struct {
	Dynamic bool   `json:"dynamic,omitempty"`
	Reason  Reason `json:"reason,omitempty"`
	// Declared says that links.toml added the edge.
	Declared    bool   `json:"declared,omitempty"`
	Description string `json:"description,omitempty"`
}

const syntheticOrigin, binaryOrigin = "synthetic", "binary"

func (n *Node) origin() string {
	switch {
	case n.Kind == Proxy:
		return "proxy"
	case n.Is(Binary):
		return binaryOrigin
	case n.Is(Synthetic):
		return syntheticOrigin
	}
	return "source"
}

// NodeJSON returns the JSON form of a node.
func (g *Graph) NodeJSON(id NodeID) NodeJSON {
	n := g.Nodes[id]
	d := n.Detail()
	j := NodeJSON{n.ID, n.Name, n.Kind, n.Span.In(n.File), NodeDetailJSON{
		Parameters: d.Parameters, ReturnType: d.ReturnType, ExceptionTypes: g.Raises[id],
		Complexity: n.Complexity, Docstring: d.Docstring, TypeParameters: d.TypeParameters, Origin: n.origin(),
	}}
	for _, b := range d.Branches {
		j.Branches = append(j.Branches, BranchJSON{b.Span.In(n.File), b.Condition})
	}
	for i, field := range j.Attributes.fields() {
		*field = n.Is(attributeFlags[i].flag)
	}
	if n.BodyHash != 0 {
		j.Attributes.BodyHash = fmt.Sprintf("%x", n.BodyHash)
	}
	return j
}

// NodesJSON returns the JSON forms of nodes. The result is never nil.
func (g *Graph) NodesJSON(ids []NodeID) []NodeJSON {
	all := make([]NodeJSON, len(ids))
	for i, id := range ids {
		all[i] = g.NodeJSON(id)
	}
	return all
}
