package php

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var bladeFlows = &flow.Rules{Models: []flow.Model{
	{Modules: viewFactories, Names: "with", Does: flow.Shows, From: "1", Key: "0"},
}}
