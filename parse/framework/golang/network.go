package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "gorilla/websocket", Languages: golang, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "github.com/gorilla/websocket", Names: "Dial DialContext NewClient"}}},
}
