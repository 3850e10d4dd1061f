package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless, or prove that it is harmless or signed by the application.
var escapers = []*fw.Framework{
	{Name: "HTML Purifier", Languages: php, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: anyModule, Names: "purify", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: `Purifier Mews\Purifier Stevebauman\Purify`, Names: "clean", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	}}},
	{Name: "PHP-JWT", Languages: php, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: `Firebase\JWT`, Names: "decode encode", Does: flow.Drops},
	}}},
}
