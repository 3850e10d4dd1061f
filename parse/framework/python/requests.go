package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var requests = &fw.Framework{
	Name:      "Requests",
	Languages: python,
	Flows:     requestsFlows,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "requests", Via: ". api Session session", Names: fw.LowerVerbs + " request send"}},
	Clients: []fw.Client{{Modules: "requests", Based: true, Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs, Via: ". api Session session", URL: "0 url", Method: fw.Named},
		{Names: "request Request", Via: ". api Session session", URL: "1 url", Methods: "0 method"},
	}}},
}
