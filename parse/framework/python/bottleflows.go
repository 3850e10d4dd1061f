package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var bottleFlows = &flow.Rules{
	Request: flow.Request{Texts: "forms params get_cookie get_header url_args"},
	Globals: []flow.Global{{Modules: "bottle", Names: "request", Holds: flow.TheRequest}},
	Returns: []flow.Model{{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup}},
	Models: []flow.Model{
		{Modules: "bottle", Via: fw.Direct, Names: "template SimpleTemplate", Sink: flow.TemplateSource, Takes: "0 source"},
		{Modules: "bottle", Via: fw.Direct, Names: "static_file", Sink: flow.File, Takes: "1 root"},
		{Modules: "bottle", Via: fw.Direct, Names: "redirect", Sink: flow.Redirect, Takes: "0 url", Does: flow.Halts},
		{Modules: "bottle", Via: fw.Direct, Names: "HTTPResponse", Sink: flow.HTML, Takes: "0 body", Form: flow.AsMarkup},
		{Modules: "bottle", Via: fw.Direct, Names: "abort", Does: flow.Halts},
		{Modules: "bottle", Via: fw.Direct, Names: "html_escape", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	},
}
