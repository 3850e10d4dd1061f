package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var aiohttpFlows = &flow.Rules{
	Request: flow.Request{Members: "post multipart content", Texts: "query match_info text rel_url"},
	Models: append([]flow.Model{
		{Modules: "aiohttp.web aiohttp.web_exceptions", Sink: flow.Redirect, Takes: "0 location",
			Names: "HTTPFound HTTPSeeOther HTTPMovedPermanently HTTPTemporaryRedirect HTTPPermanentRedirect"},
		{Modules: "aiohttp.web", Names: "Response", Sink: flow.HTML, Takes: "text body", When: []flow.Condition{{At: "content_type headers.Content-Type", Text: "html"}}},
		{Modules: "aiohttp.web", Names: "FileResponse", Sink: flow.File, Takes: "0 path"},
		{Modules: "aiohttp.web", Names: "Response json_response", Does: flow.Drops},
		{Modules: "aiohttp_jinja2", Names: "render_template render_string", Does: flow.Drops},
		{Modules: "aiohttp_session", Names: "get_session new_session", Does: flow.Reads, Source: flow.TheSession},
	}, clientModels("aiohttp", ". ClientSession")...),
}
