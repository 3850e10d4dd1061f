package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "OkHttp", Languages: both, Flows: okHTTPFlows, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "okhttp3", Names: "newCall execute"}}},
	{Name: "Apache HttpClient", Languages: both, Flows: apacheHTTPFlows, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "org.apache.http org.apache.hc", Names: "execute"}}},
}
