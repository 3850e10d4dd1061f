package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var ky = &fw.Framework{
	Name:      "ky",
	Languages: scripts,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "ky", Via: ". create extend", Names: fw.LowerVerbs + " ky"}},
	Clients: []fw.Client{{Modules: "ky", Based: true, Calls: []fw.ClientCall{
		{Names: "create extend", Via: fw.Direct, Errand: fw.Creates, URL: "0.prefixUrl"},
		{Names: fw.LowerVerbs, Via: ". create extend", URL: "0", Method: fw.Named},
		{Names: "ky", Via: fw.Direct, URL: "0", Methods: "1.method", Options: "1", Method: "GET"},
	}}},
}
