package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var socketIO = &fw.Framework{
	Name:      "socket.io",
	Languages: scripts,
	Flows:     socketIOFlows,
	APIs: []fw.API{{Modules: "socket.io", Types: "() Server Socket Namespace", Rules: []fw.Rule{
		{Names: "on once", Role: fw.Serves, Trait: fw.Lends, What: "event", Path: "0", Target: "1"},
	}}},
}

var webSockets = &fw.Framework{
	Name:      "ws",
	Languages: scripts,
	APIs: []fw.API{{Modules: "ws", Types: "Server WebSocketServer", Rules: []fw.Rule{
		{Names: "on once", Role: fw.Serves, Trait: fw.Lends, What: "event", Path: "0", Target: "1"},
	}}},
}
