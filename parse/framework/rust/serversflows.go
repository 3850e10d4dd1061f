package rust

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var axumFlows = &flow.Rules{
	Supplied: "State Extension ConnectInfo Method WebSocketUpgrade",
	Models: []flow.Model{
		{Modules: "axum", Names: "Html", Sink: flow.HTML, Takes: "0"},
		{Modules: "axum", Via: "Redirect", Names: "to temporary permanent", Sink: flow.Redirect, Takes: "0"},
	},
}

var actixFlows = &flow.Rules{
	Supplied: "Data ThinData ReqData Session Identity",
	Request:  flow.Request{Types: "HttpRequest", Members: "match_info query_string headers cookie uri"},
	Models: []flow.Model{
		{Modules: "actix_web", Names: "content_type", Does: flow.Labels, Label: flow.Responds, When: []flow.Condition{{At: "0", Text: "html"}}},
		{Modules: "actix_web", Names: "body", Sink: flow.HTML, Takes: "0", When: []flow.Condition{{At: "@", Label: flow.Responds}}},
		{Modules: "actix_web", Via: "Redirect", Names: "to", Sink: flow.Redirect, Takes: "0"},
		{Modules: "actix_web", Names: "append_header insert_header", Sink: flow.Redirect, Takes: "0.1", When: []flow.Condition{{At: "0.0", Text: "(?i)location$"}}},
	},
}

var rocketFlows = &flow.Rules{
	Supplied: "PathBuf", // its segments cannot leave a folder
	Models: []flow.Model{
		{Modules: "rocket", Names: "RawHtml", Sink: flow.HTML, Takes: "0"},
		{Modules: "rocket", Via: "Redirect", Names: "to found moved temporary permanent", Sink: flow.Redirect, Takes: "0"},
		{Modules: "rocket", Via: "NamedFile", Names: "open", Sink: flow.File, Takes: "0"},
	},
}

// typedData describes a format that fills only the type which it is asked for.
func typedData(modules fw.Words) *flow.Rules {
	return &flow.Rules{Models: []flow.Model{
		{Modules: modules, Names: "deserialize deserialize_from decode_from_slice from_str from_slice from_read from_reader from_bytes", Does: flow.Passes, From: "0"},
	}}
}
