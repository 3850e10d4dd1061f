package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var commander = &fw.Framework{
	Name:      "Commander",
	Languages: scripts,
	APIs: []fw.API{{Modules: "commander", Rules: []fw.Rule{
		{Names: "action", Role: fw.Serves, Class: fw.Command, What: "command", Target: "0"},
	}}},
}
