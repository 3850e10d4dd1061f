package graph

import (
	"fmt"
	"slices"
	"strings"
)

const binaryIDPrefix = "bin."

// Artifact is the call graph of a compiled program, as a disassembler exported it.
type Artifact struct {
	Key          string           `json:"key"` // holds no colon
	Architecture string           `json:"architecture,omitempty"`
	Hash         string           `json:"hash,omitempty"`
	Path         string           `json:"path,omitempty"`
	Root         string           `json:"root,omitempty"` // the folder of the work tree that it was imported into
	Functions    []BinaryFunction `json:"functions"`
	Calls        []BinaryCall     `json:"calls"`
}

// BinaryFunction is a function of an Artifact, with what is known of its source.
type BinaryFunction struct {
	Name    string `json:"name"` // unique in the artifact
	Address string `json:"address,omitempty"`
	Size    string `json:"size,omitempty"`
	Section string `json:"section,omitempty"`

	SourceID     string `json:"source_id,omitempty"`
	SourceSymbol string `json:"source_symbol,omitempty"`
	SourceFile   string `json:"source_file,omitempty"` // relative to the root
	SourceLine   uint32 `json:"source_line,omitempty"`
}

// BinaryCall is a call between functions of an Artifact, by name. A callee that is none of them is external.
type BinaryCall struct {
	Caller     string     `json:"caller"`
	Callee     string     `json:"callee"`
	Confidence Confidence `json:"confidence"`
}

// ArtifactCounts says what an artifact added to a graph.
type ArtifactCounts struct {
	BinaryNodes     int `json:"binary_nodes"`
	CallEdges       int `json:"call_edges"`
	ExternalProxies int `json:"external_proxies"`
	Correspondences int `json:"correspondences"`
}

// Holds reports whether the graph that is being extended has an artifact's functions already.
func (x *Extension) Holds(a *Artifact) bool {
	return len(a.Functions) > 0 && len(x.base.WithID(a.idOf(&a.Functions[0]))) > 0
}

// ArtifactKey returns the key of the artifact that a Binary node is from.
func (n *Node) ArtifactKey() string {
	key, _, _ := strings.Cut(strings.TrimPrefix(n.ID, binaryIDPrefix), ":")
	return key
}

func (a *Artifact) idOf(f *BinaryFunction) string { return binaryIDPrefix + a.Key + ":" + f.Name }

// AddArtifact adds the functions and calls of an artifact, and joins them to their source.
func (x *Extension) AddArtifact(a *Artifact) ArtifactCounts {
	counts := ArtifactCounts{BinaryNodes: len(a.Functions)}
	functions, externals := map[string]NodeID{}, map[string]bool{}
	for i := range a.Functions {
		f := &a.Functions[i]
		n := x.Ensure(&Node{ID: a.idOf(f), Name: f.Name, Flags: Binary, Describe: f.describe})
		functions[f.Name] = n
		if source, found := x.base.sourceOf(f); found {
			x.Link(Edge{From: source, To: n, Kind: CorrespondsTo, Confidence: Inferred})
			counts.Correspondences++
		}
	}
	for _, call := range a.Calls {
		from, known := functions[call.Caller]
		if !known {
			continue
		}
		to, known := functions[call.Callee]
		if !known {
			to, externals[call.Callee] = x.External(call.Callee), true
		}
		x.Link(Edge{From: from, To: to, Kind: Calls, Confidence: call.Confidence})
		counts.CallEdges++
	}
	counts.ExternalProxies = len(externals)
	return counts
}

func (f *BinaryFunction) describe() Detail {
	var parts []string
	for _, part := range [][2]string{{"address", f.Address}, {"size", f.Size}, {"section", f.Section}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprint(part[0], " ", part[1]))
		}
	}
	return Detail{Docstring: strings.Join(parts, ", ")}
}

// sourceOf returns the definition that a binary function was compiled from, if just one fits.
func (g *Graph) sourceOf(f *BinaryFunction) (NodeID, bool) {
	named := func(symbol string) []NodeID {
		return slices.DeleteFunc(g.withLooseName(symbol), func(n NodeID) bool { return !g.Node(n).Kind.IsCallable() })
	}
	for _, found := range [][]NodeID{
		g.WithID(f.SourceID), named(f.SourceSymbol), g.Innermost(f.SourceFile, f.SourceLine, f.SourceLine), named(f.Name),
	} {
		if found = slices.DeleteFunc(found, func(n NodeID) bool { return g.Node(n).File == "" }); len(found) == 1 {
			return found[0], true
		}
	}
	return 0, false
}
