package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var sanicFlows = &flow.Rules{
	Request: flow.Request{Texts: "query_args get_args"},
	Models: []flow.Model{
		{Modules: "sanic", Via: ". response", Names: "html", Sink: flow.HTML, Takes: "0 body"},
		{Modules: "sanic", Via: ". response", Names: "text raw HTTPResponse", Sink: flow.HTML, Takes: "0 body", When: []flow.Condition{{At: "content_type", Text: "html"}}},
		{Modules: "sanic", Via: ". response", Names: "redirect", Sink: flow.Redirect, Takes: "0 to"},
		{Modules: "sanic", Via: ". response", Names: "file file_stream", Sink: flow.File, Takes: "0 location"},
		{Modules: "sanic", Via: ". response", Names: "text raw json HTTPResponse", Does: flow.Drops},
		{Modules: "sanic", Names: "url_for", Does: flow.Drops},
	},
}
