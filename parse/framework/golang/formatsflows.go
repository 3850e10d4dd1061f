package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// decoderFlows describes a package that, like encoding/json, fills only the value that it is given.
func decoderFlows(modules fw.Words) *flow.Rules {
	return &flow.Rules{Models: []flow.Model{
		{Modules: modules, Names: "Unmarshal UnmarshalStrict", Does: flow.Fills, From: "0", Into: "1"},
		{Modules: modules, Names: "Decode", Does: flow.Fills, From: "@", Into: "0"},
	}}
}

var xpathFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/antchfx", Via: fw.Direct, Names: "Find FindOne Query QueryAll", Sink: flow.XPath, Takes: "1"},
	{Modules: "github.com/antchfx/xpath", Via: fw.Direct, Names: "Compile MustCompile", Sink: flow.XPath, Takes: "0"},
}}
