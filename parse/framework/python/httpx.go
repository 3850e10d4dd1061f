package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var httpx = &fw.Framework{
	Name:      "HTTPX",
	Languages: python,
	Flows: &flow.Rules{Models: append(clientModels("httpx", ". Client AsyncClient"),
		flow.Model{Modules: "httpx", Via: fw.Direct, Names: "Client AsyncClient", Sink: flow.Fetch, Takes: "base_url"},
	)},
	Sinks: []fw.Sink{{Class: fw.Connects, Modules: "httpx", Via: ". Client AsyncClient", Names: fw.LowerVerbs + " request send stream"}},
	Clients: []fw.Client{{Modules: "httpx", Types: "Client AsyncClient", Based: true, Calls: []fw.ClientCall{
		{Names: "Client AsyncClient", Via: fw.Direct, Errand: fw.Creates, URL: "base_url"},
		{Names: fw.LowerVerbs, Via: ". Client AsyncClient", URL: "0 url", Method: fw.Named},
		{Names: "request stream build_request Request", Via: ". Client AsyncClient", URL: "1 url", Methods: "0 method"},
	}}},
}
