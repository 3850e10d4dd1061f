package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var tornadoFlows = &flow.Rules{
	Request: flow.Request{Texts: "arguments query_arguments body_arguments uri", Own: "path_args path_kwargs"},
	Models: []flow.Model{
		{Modules: "tornado", Does: flow.Reads, Source: flow.RemoteText,
			Names: "get_argument get_arguments get_query_argument get_query_arguments get_body_argument get_body_arguments get_cookie"},
		{Modules: "tornado.web", Names: "write finish", Sink: flow.HTML, Takes: "0 chunk", Form: flow.AsMarkup},
		{Modules: "tornado.web", Names: "redirect", Sink: flow.Redirect, Takes: "0 url"},
		{Modules: "tornado.web", Names: "set_header", Does: flow.SendsData, When: []flow.Condition{{At: "0", Text: "^(?i)content-type$"}, {At: "1", Text: flow.NotHTML}}},
		{Modules: "tornado.web", Names: "render render_string reverse_url", Does: flow.Drops},
		{Modules: "tornado.template", Names: "Template", Sink: flow.TemplateSource, Takes: "0 template_string"},
		{Modules: "tornado.httpclient", Names: "fetch", Sink: flow.Fetch, Takes: "0 request"},
		{Modules: "tornado.httpclient", Via: fw.Direct, Names: "HTTPRequest", Does: flow.Passes, From: "0 url"},
		{Modules: "tornado.escape", Names: "xhtml_escape linkify", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "tornado.escape", Names: "url_escape", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "tornado.escape", Names: "json_decode", Does: flow.Passes, From: "0", Undoes: flow.Textual},
	},
}
