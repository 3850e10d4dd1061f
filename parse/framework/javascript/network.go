package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{
		Name: "superagent", Languages: scripts,
		Sinks: []fw.Sink{{Class: fw.Connects, Modules: "superagent", Via: fw.Direct, Names: fw.LowerVerbs + " request"}},
		Clients: []fw.Client{{Modules: "superagent", Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, Via: ". agent", URL: "0", Method: fw.Named}, {Names: "del", Via: ". agent", URL: "0", Method: "DELETE"},
		}}},
	},
	{
		Name: "request", Languages: scripts, Flows: requestFlows,
		Sinks: []fw.Sink{{Class: fw.Connects, Modules: "request", Via: fw.Direct, Names: fw.LowerVerbs + " request"}},
		Clients: []fw.Client{{Modules: requestModules, Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, Via: fw.Direct, URL: "0.url 0.uri 0", Method: fw.Named},
			{Names: "del", Via: fw.Direct, URL: "0.url 0.uri 0", Method: "DELETE"},
			{Names: requestModules, Via: fw.Direct, URL: "0.url 0.uri 0", Methods: "0.method 1.method", Method: "GET"},
		}}},
	},
	{Name: "Headless browsers", Languages: scripts, Flows: browserFlows},
	{
		Name: "needle", Languages: scripts, Flows: needleFlows,
		Sinks: []fw.Sink{{Class: fw.Connects, Modules: "needle", Via: fw.Direct, Names: fw.LowerVerbs + " request"}},
		Clients: []fw.Client{{Modules: "needle", Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, Via: fw.Direct, URL: "0", Method: fw.Named}, {Names: "needle request", Via: fw.Direct, URL: "1", Methods: "0"},
		}}},
	},
}

const requestModules fw.Words = "request request-promise request-promise-native"
