package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "urllib3", Languages: python, Flows: urllib3Flows, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "urllib3", Via: ". PoolManager", Names: "request"}}},
	{Name: "PycURL", Languages: python, Flows: pycURLFlows, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "pycurl", Names: "perform"}}},
}
