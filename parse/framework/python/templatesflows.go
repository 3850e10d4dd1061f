package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var jinjaFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "jinja2", Names: "Template from_string", Sink: flow.TemplateSource, Takes: "0 source"},
	{Modules: "jinja2", Names: "render render_async get_template", Does: flow.Drops},
}}

var makoFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "mako", Names: "Template", Sink: flow.TemplateSource, Takes: "0 text"},
	{Modules: "mako", Names: "render", Does: flow.Drops},
}}
