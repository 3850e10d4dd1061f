package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var requestsFlows = &flow.Rules{
	Models: []flow.Model{
		{Modules: "requests httpx aiohttp", Via: ". api Session session Client AsyncClient ClientSession", Names: fw.LowerVerbs, Sink: flow.Fetch, Takes: "0 url"},
		{Modules: "requests httpx aiohttp urllib3", Names: "request stream", Sink: flow.Fetch, Takes: "1 url"},
		{Modules: "requests httpx", Names: "Request build_request", Does: flow.Passes, From: "1 url"},
	},
}
