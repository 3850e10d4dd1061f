package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var pandas = &fw.Framework{
	Name:      "pandas",
	Languages: python,
	Flows:     pandasFlows,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "pandas", Via: fw.Direct, Names: "read_sql read_sql_query", Text: "0 sql query operation"},
		{Class: fw.Deserializes, Modules: "pandas", Via: fw.Direct, Names: "read_pickle"},
	},
}
