package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var ky = &fw.Framework{
	Name:      "ky",
	Languages: scripts,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "ky", Via: ". create extend", Names: fw.LowerVerbs + " ky"}},
	Clients: []fw.Client{{Modules: "ky", Types: "KyInstance", Based: true, Calls: []fw.ClientCall{
		{Names: "create extend", Via: fw.Direct, Errand: fw.Creates, URL: "0.prefixUrl 0.prefix"},
		{Names: fw.LowerVerbs, Via: ". create extend KyInstance", URL: "0", Method: fw.Named},
		{Names: "ky create() extend() KyInstance", Via: ". create extend", URL: "0", Methods: "1.method", Options: "1", Method: "GET"},
	}}},
}
