package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var netHTTPFlows = &flow.Rules{
	Supplied: "ResponseWriter Handler HandlerFunc",
	Request: flow.Request{
		Types: "Request Context Ctx Params",
		Members: "Body Form PostForm MultipartForm FormValue PostFormValue FormFile MultipartReader Header Cookie Cookies Referer UserAgent PathValue BasicAuth " +
			"RequestURI RawQuery Query String",
		Hosts:  "Host",
		Paths:  "Path RawPath EscapedPath",
		Within: "URL Request Req WithContext Clone",
	},
	Models: []flow.Model{
		{Modules: "net/http", Via: fw.Direct, Names: "ServeFile", Sink: flow.File, Takes: "2"},
		{Modules: "net/http", Via: fw.Direct, Names: "Dir", Sink: flow.File, Takes: "0"},
		{Modules: "net/http", Via: "DefaultTransport", Names: "RoundTrip", Sink: flow.Fetch, Takes: "0"},
		{Modules: "net/http", Via: fw.Direct, Names: "Redirect", Sink: flow.Redirect, Takes: "2"},
		{Modules: "net/http", Via: "Header", Names: "Set Add", Sink: flow.Redirect, Takes: "1", When: []flow.Condition{{At: "0", Text: "^(?i)location$"}}},
		{Modules: "net/http", Via: "Header", Names: "Set Add", Does: flow.SendsData, When: []flow.Condition{{At: "0", Text: "^(?i)content-type$"}, {At: "1", Text: flow.NotHTML}}},
		{Modules: "net/http", Via: "Header Request", Names: "Set Add SetBasicAuth AddCookie", Does: flow.Drops},
		{Modules: "net/http", Via: "ResponseWriter", Names: "Write", Sink: flow.HTML, Takes: "0", Form: flow.AsWhole},
		{Modules: "net/http", Via: fw.Direct, Names: "NewRequest", Does: flow.Passes, From: "1"},
		{Modules: "net/http", Via: fw.Direct, Names: "NewRequestWithContext", Does: flow.Passes, From: "2"},
		{Modules: "net/http", Via: "Request", Names: "Context", Does: flow.Drops},
		{Modules: "net/http", Names: "WithContext Clone", Does: flow.Keeps, From: "@"},
		{Modules: "net/http", Via: fw.Direct, Names: "Error NotFound SetCookie", Does: flow.Drops},
	},
}
