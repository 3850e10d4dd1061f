package ruby

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var sinatraFlows = &flow.Rules{
	Returns: []flow.Model{{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup}},
	Models: []flow.Model{
		{Modules: "Sinatra", Names: "redirect", Sink: flow.Redirect, Takes: "0", Does: flow.Halts},
		{Modules: "Sinatra", Names: "erb haml slim liquid", Sink: flow.TemplateSource, Takes: "0"},
		{Modules: "Sinatra", Names: "content_type", Does: flow.SendsData, Unless: []flow.Condition{{At: "0", Text: "html|xml|svg"}}},
		{Modules: "Sinatra", Names: "halt", Does: flow.Halts},
		{Modules: "Sinatra", Names: "to url", Does: flow.Passes, From: "0"},
	},
}
