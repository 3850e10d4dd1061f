package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var bullMQ = &fw.Framework{
	Name:      "BullMQ",
	Languages: scripts,
	Wirings:   bullWirings,
	APIs: []fw.API{{Modules: "bullmq", Rules: []fw.Rule{
		{Names: "Worker", Role: fw.Serves, Class: fw.Consumer, What: "worker", Path: "0", Target: "1"},
	}}},
}
