package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var got = &fw.Framework{
	Name:      "got",
	Languages: scripts,
	Flows:     gotFlows,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "got", Via: ". extend", Names: fw.LowerVerbs + " got"}},
	Clients: []fw.Client{{Modules: "got", Based: true, Calls: []fw.ClientCall{
		{Names: "create extend", Via: fw.Direct, Errand: fw.Creates, URL: "0.prefixUrl"},
		{Names: fw.LowerVerbs, Via: ". create extend", URL: "0", Method: fw.Named},
		{Names: "got extend()", Via: ". extend", URL: "0", Methods: "1.method", Options: "1", Method: "GET"},
	}}},
}
