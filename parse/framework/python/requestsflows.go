package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var requestsFlows = &flow.Rules{Models: clientModels("requests", ". api Session session")}

// clientModels are those of a client whose calls are like those of Requests.
func clientModels(modules, via fw.Words) []flow.Model {
	return []flow.Model{
		{Modules: modules, Via: via, Names: fw.LowerVerbs, Sink: flow.Fetch, Takes: "0 url"},
		{Modules: modules, Via: via, Names: "request stream", Sink: flow.Fetch, Takes: "1 url"},
		{Modules: modules, Names: "Request build_request", Does: flow.Passes, From: "1 url"},
	}
}
