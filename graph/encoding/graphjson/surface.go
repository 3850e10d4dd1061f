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
	// The rest are of a contract's function.
	Visibility   string   `json:"solidity_visibility,omitempty"`
	Mutability   string   `json:"solidity_mutability,omitempty"`
	OverriddenBy []string `json:"solidity_overridden_by,omitempty"`
	Modifiers    []string `json:"modifiers,omitempty"`
	Unguarded    []string `json:"unguarded_changes,omitempty"`
}

// EntrypointOf returns the JSON form of an entrypoint.
func EntrypointOf(g *graph.Graph, e graph.Entrypoint) Entrypoint {
	a := EntrypointAttributes{
		Framework: e.Framework, Method: e.Method, Path: e.Path, File: e.File, Line: e.Line, Configured: e.Configured,
		Middleware: e.Middleware, Decorators: e.Decorators,
	}
	if c := e.Contract; c != nil {
		a.Visibility, a.Mutability, a.OverriddenBy, a.Unguarded = c.Visibility, c.Mutability, c.OverriddenBy, c.Unguarded
		a.Modifiers, a.Middleware = e.Middleware, nil
	}
	return Entrypoint{g.Node(e.Node).ID, e.Kind, e.Trust, e.AssetValue, e.Description, a}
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
