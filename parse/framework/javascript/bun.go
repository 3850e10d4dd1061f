package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var bun = &fw.Framework{
	Name:      "Bun",
	Languages: scripts,
	Flows:     bunFlows,
	APIs: []fw.API{{Modules: "Bun bun", Rules: []fw.Rule{
		{Names: "serve", Role: fw.Serves, What: "HTTP handler", Target: "0.fetch"},
		{Names: "serve", Trait: fw.KeyedByPath | fw.Also, Target: "0.routes"},
	}}},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "Bun", Via: fw.Direct, Names: "spawn spawnSync $"},
		{Class: fw.RunsSQL, Modules: "bun:sqlite", Via: "Database .", Names: "run get all each exec prepare query", Text: "0.text 0.sql 0"},
	},
}
