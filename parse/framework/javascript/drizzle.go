package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// drizzle has no prelude: its rows are plain data.
var drizzle = &fw.Framework{
	Name:      "Drizzle",
	Languages: scripts,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "drizzle-orm", Via: "sql", Names: "raw", Text: "0"},
		{Class: fw.RunsSQL, Modules: "drizzle-orm", Via: "drizzle transaction* *Database *Transaction withReplicas", Names: "execute run all get values", Text: "0"},
		{Class: fw.Queries, Modules: "drizzle-orm", Names: "select selectDistinct selectDistinctOn insert update delete findMany findFirst $count"},
	},
}
