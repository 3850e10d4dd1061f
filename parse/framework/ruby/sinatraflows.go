package ruby

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

// sinatraFlows goes by names, since the receiver of a route's block is not known.
var sinatraFlows = &flow.Rules{
	Returns: []flow.Model{{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup}},
	Models: []flow.Model{
		{Modules: anyModule, Names: "redirect", Sink: flow.Redirect, Takes: "0", Does: flow.Halts, Unless: []flow.Condition{{At: "@"}}},
		{Modules: anyModule, Names: "erb haml slim liquid", Sink: flow.TemplateSource, Takes: "0", Unless: []flow.Condition{{At: "@"}}},
		{Modules: anyModule, Names: "content_type", Does: flow.SendsData, When: []flow.Condition{{At: "0"}}, Unless: []flow.Condition{{At: "0", Text: "html|xml|svg"}}},
		{Modules: anyModule, Names: "halt", Does: flow.Halts, Unless: []flow.Condition{{At: "@"}}},
	},
}
