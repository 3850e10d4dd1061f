package graphjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Why Read fails.
var (
	ErrDamaged     = errors.New("damaged graph")
	ErrNewerFormat = errors.New("graph of a newer format")
)

// Read reads what Write wrote. The input need not be trusted: in the result, ids
// are unique, every edge joins two nodes, and no path leaves the root. Unknown keys are
// ignored; nodes must come before edges.
func Read(in io.Reader) (*graph.Graph, Header, error) {
	r := &reader{Decoder: json.NewDecoder(in), ids: map[string]graph.NodeID{}, seen: map[string]bool{}}
	r.data.Raises = map[graph.NodeID][]graph.Type{}
	if err := r.document(); errors.Is(err, ErrNewerFormat) {
		return nil, Header{}, err
	} else if err != nil {
		return nil, Header{}, fmt.Errorf("%w, near byte %d: %w", ErrDamaged, r.InputOffset(), err)
	}
	return graph.New(r.data), r.header, nil
}

type reader struct {
	*json.Decoder
	header Header
	data   graph.Data
	ids    map[string]graph.NodeID
	seen   map[string]bool // top-level keys
	file   string          // of the last node, to share among the nodes of a file
}

func (r *reader) document() error {
	if err := r.object(r.section); err != nil {
		return err
	}
	for _, key := range []string{"schema_version", "summary", "nodes", "edges"} {
		if !r.seen[key] {
			return fmt.Errorf("no %q", key)
		}
	}
	if _, err := r.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text after the end")
	}
	return nil
}

func (r *reader) section(key string) error {
	if r.seen[key] {
		return fmt.Errorf("%q twice", key)
	}
	r.seen[key] = true
	switch key {
	case "schema_version":
		return r.version()
	case "trailmark_version":
		return r.Decode(&r.header.TrailmarkVersion)
	case "language":
		return r.Decode(&r.header.Language)
	case "root_path":
		return r.Decode(&r.header.RootPath)
	case "preanalysis_ran":
		return r.Decode(&r.header.PreanalysisRan)
	case "summary":
		var s graph.Summary
		err := r.Decode(&s)
		r.data.Resolution, r.data.Configuration = s.CallResolution, s.Configuration
		return err
	case "nodes":
		return r.object(r.node)
	case "edges":
		return r.sequence('[', r.edge)
	case "entrypoints":
		return r.sequence('[', r.entrypoint)
	case "sinks":
		return r.sequence('[', r.sink)
	case "files":
		return r.object(r.sourceFile)
	case "skipped":
		return r.Decode(&r.data.Skipped)
	case "diagnostics":
		return r.Decode(&r.data.Diagnostics)
	}
	return r.Decode(new(json.RawMessage))
}

func (r *reader) version() error {
	var version int
	switch err := r.Decode(&version); {
	case err != nil:
		return err
	case version > SchemaVersion:
		return fmt.Errorf("%w: schema_version is %d, and this build reads %d; upgrade trailmark",
			ErrNewerFormat, version, SchemaVersion)
	case version < 1:
		return fmt.Errorf("schema_version is %d", version)
	}
	return nil
}

func (r *reader) node(id string) error {
	const noKind = graph.NodeKind(255)
	j := Node{Kind: noKind}
	if err := r.Decode(&j); err != nil {
		return err
	}
	_, repeated := r.ids[id]
	switch {
	case repeated || id == "" || id != j.ID:
		return fmt.Errorf("node %q is repeated, or has no id of its own", id)
	case j.Kind == noKind || j.Complexity < 0:
		return fmt.Errorf("node %q has no kind, or a negative complexity", id)
	case !fs.ValidPath(j.Location.FilePath) && (j.Kind != graph.Proxy && j.Origin != binaryOrigin || j.Location.FilePath != ""):
		return fmt.Errorf("node %q is in %q, which is not under the root", id, j.Location.FilePath)
	case j.Location.EndLine < j.Location.StartLine:
		return fmt.Errorf("node %q ends before it starts", id)
	}
	if j.Location.FilePath != r.file {
		r.file = j.Location.FilePath
	}
	n := &graph.Node{
		ID: id, Name: j.Name, File: r.file, Describe: j.describe(),
		Span: j.Location.span(), Complexity: j.Complexity, Flags: j.flags(), Kind: j.Kind,
	}
	if j.Attributes.BodyHash != "" {
		var err error
		if n.BodyHash, err = strconv.ParseUint(j.Attributes.BodyHash, 16, 64); err != nil {
			return fmt.Errorf("node %q: %w", id, err)
		}
	}
	position := graph.NodeID(len(r.data.Nodes))
	if len(j.ExceptionTypes) > 0 {
		r.data.Raises[position] = j.ExceptionTypes
	}
	r.ids[id] = position
	r.data.Nodes = append(r.data.Nodes, n)
	return nil
}

func (j *NodeDetail) flags() graph.NodeFlags {
	var flags graph.NodeFlags
	for i, set := range j.Attributes.fields() {
		if *set {
			flags |= attributeFlags[i].flag
		}
	}
	switch j.Origin {
	case syntheticOrigin:
		flags |= graph.Synthetic
	case binaryOrigin:
		flags |= graph.Binary
	}
	return flags
}

func (j *NodeDetail) describe() func() graph.Detail {
	if len(j.Parameters)+len(j.TypeParameters)+len(j.Branches)+len(j.Docstring) == 0 && j.ReturnType == nil {
		return nil
	}
	d := graph.Detail{Parameters: j.Parameters, ReturnType: j.ReturnType, TypeParameters: j.TypeParameters, Docstring: j.Docstring}
	for _, b := range j.Branches {
		d.Branches = append(d.Branches, graph.Branch{Span: b.Location.span(), Condition: b.Condition})
	}
	return func() graph.Detail { return d }
}

func (r *reader) edge() error {
	const noKind, noConfidence = graph.EdgeKind(255), graph.Confidence(255)
	j := Edge{Kind: noKind, Confidence: noConfidence}
	if err := r.Decode(&j); err != nil {
		return err
	}
	from, hasFrom := r.ids[j.Source]
	to, hasTo := r.ids[j.Target]
	if !hasFrom || !hasTo || j.Kind == noKind || j.Confidence == noConfidence {
		return fmt.Errorf("the edge from %q to %q lacks a node, a kind or a confidence", j.Source, j.Target)
	}
	if j.Attributes.Declared {
		if r.data.Declared == nil {
			r.data.Declared = map[int]string{}
		}
		r.data.Declared[len(r.data.Edges)] = j.Attributes.Description
	}
	if j.Attributes.Reason == graph.OverHTTP { // the first snapshots have no via
		j.Attributes.Via = graph.ViaHTTP
	}
	r.data.Edges = append(r.data.Edges, graph.Edge{
		From: from, To: to, Site: j.Location.span(), Kind: j.Kind, Confidence: j.Confidence,
		Dynamic: j.Attributes.Dynamic, Reason: j.Attributes.Reason, Via: j.Attributes.Via,
	})
	return nil
}

func (r *reader) entrypoint() error {
	var j Entrypoint
	if err := r.Decode(&j); err != nil {
		return err
	}
	n, known := r.ids[j.NodeID]
	a := j.Attributes
	if !known || a.File != "" && !fs.ValidPath(a.File) {
		return fmt.Errorf("the entrypoint %q is no node, or is registered outside the root", j.NodeID)
	}
	var contract *graph.ContractEntry
	if a.Visibility != "" {
		contract, a.Middleware = &graph.ContractEntry{Visibility: a.Visibility, Mutability: a.Mutability, OverriddenBy: a.OverriddenBy, Unguarded: a.Unguarded}, a.Modifiers
	}
	r.data.Entrypoints = append(r.data.Entrypoints, graph.Entrypoint{
		Node: n, Kind: j.Kind, Trust: j.Trust, AssetValue: j.AssetValue, Description: j.Description,
		Framework: a.Framework, Method: a.Method, Path: a.Path, File: a.File, Line: a.Line, Configured: a.Configured,
		Middleware: a.Middleware, Decorators: a.Decorators, Contract: contract,
	})
	return nil
}

func (r *reader) sink() error {
	var j Sink
	if err := r.Decode(&j); err != nil {
		return err
	}
	n, known := r.ids[j.NodeID]
	if !known {
		return fmt.Errorf("the sink in %q has no node", j.NodeID)
	}
	r.data.Sinks = append(r.data.Sinks, graph.Sink{Node: n, Class: j.Class, Callee: j.Callee, Spliced: j.Spliced, Site: j.Location.span()})
	return nil
}

func (r *reader) sourceFile(path string) error {
	if !fs.ValidPath(path) {
		return fmt.Errorf("the file %q is not under the root", path)
	}
	f := graph.SourceFile{Path: path}
	err := r.Decode(&f.Language)
	r.data.Files = append(r.data.Files, f)
	return err
}

// object calls member with each key of an object, to read its value.
func (r *reader) object(member func(key string) error) error {
	return r.sequence('{', func() error {
		token, err := r.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		return member(key)
	})
}

func (r *reader) sequence(open json.Delim, item func() error) error {
	if token, err := r.Token(); err != nil {
		return err
	} else if token != open {
		return fmt.Errorf("found %v where %v belongs", token, open)
	}
	for r.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}
