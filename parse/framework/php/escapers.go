package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless.
var escapers = []*fw.Framework{
	{Name: "HTML Purifier", Languages: php, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: anyModule, Names: "purify", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: `Purifier Mews\Purifier Stevebauman\Purify`, Names: "clean", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	}}},
}
