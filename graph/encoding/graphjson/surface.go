package graphjson

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Entrypoint is the JSON form of an Entrypoint.
type Entrypoint struct {
	NodeID      string               `json:"node_id"`
	Kind        string               `json:"kind"`
	Trust       graph.Trust          `json:"trust_level"`
	AssetValue  string               `json:"asset_value"`
	Description string               `json:"description"`
	Attributes  EntrypointAttributes `json:"attributes,omitzero"`
}

// EntrypointAttributes qualify an Entrypoint.
type EntrypointAttributes struct {
	Framework  string   `json:"framework,omitempty"`
	Method     string   `json:"method,omitempty"`
	Path       string   `json:"path,omitempty"`
	File       string   `json:"registered_in,omitempty"`
	Line       uint32   `json:"registered_at_line,omitempty"`
	Configured bool     `json:"configured,omitempty"`
	Middleware []string `json:"middleware,omitempty"`
	Decorators []string `json:"decorators,omitempty"`
}

// EntrypointOf returns the JSON form of an entrypoint.
func EntrypointOf(g *graph.Graph, e graph.Entrypoint) Entrypoint {
	return Entrypoint{g.Node(e.Node).ID, e.Kind, e.Trust, e.AssetValue, e.Description,
		EntrypointAttributes{e.Framework, e.Method, e.Path, e.File, e.Line, e.Configured, e.Middleware, e.Decorators}}
}

// AttackSurface returns the content of entrypoints.json.
func AttackSurface(g *graph.Graph) []Entrypoint {
	return entrypointsOf(g, g.AttackSurface())
}

func entrypointsOf(g *graph.Graph, all []graph.Entrypoint) []Entrypoint {
	return generic.Map(all, func(e graph.Entrypoint) Entrypoint { return EntrypointOf(g, e) })
}

// Sink is the JSON form of a Sink.
type Sink struct {
	NodeID   string   `json:"node_id"`
	Class    string   `json:"class"`
	Callee   string   `json:"callee"`
	Spliced  string   `json:"spliced,omitempty"`
	Location Location `json:"location"`
}

// SinkOf returns the JSON form of a sink.
func SinkOf(g *graph.Graph, s graph.Sink) Sink {
	n := g.Node(s.Node)
	return Sink{n.ID, s.Class, s.Callee, s.Spliced, locate(s.Site, n.File)}
}
