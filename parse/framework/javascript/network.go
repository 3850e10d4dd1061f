package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "superagent", Languages: scripts, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "superagent", Via: fw.Direct, Names: fw.LowerVerbs + " request"}}},
	{Name: "request", Languages: scripts, Flows: requestFlows, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "request", Via: fw.Direct, Names: fw.LowerVerbs + " request"}}},
	{Name: "Headless browsers", Languages: scripts, Flows: browserFlows},
	{Name: "needle", Languages: scripts, Flows: needleFlows, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "needle", Via: fw.Direct, Names: fw.LowerVerbs + " request"}}},
}
