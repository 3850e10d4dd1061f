package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var workers = &fw.Framework{
	Name:      "Workers",
	Languages: scripts,
	Flows:     workersFlows,
	Exports: []fw.Export{
		{Names: "default", Member: "0.fetch", What: "fetch handler"},
		{Names: "default", Member: "0.queue", What: "queue consumer", Class: fw.Consumer},
	},
	Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "D1Database", Via: fw.Direct, Names: "run get all each exec prepare query", Text: "0.text 0.sql 0"}},
}
