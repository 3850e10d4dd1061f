package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// knex builds a query that runs when it is awaited, so the first step of a chain is the sink.
var knex = &fw.Framework{
	Name:      "Knex",
	Languages: scripts,
	Flows:     knexFlows,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "knex", Names: "raw whereRaw andWhereRaw orWhereRaw joinRaw fromRaw groupByRaw orderByRaw havingRaw orHavingRaw", Text: "0"},
		{Class: fw.Queries, Modules: "knex", Names: "select first pluck distinct from table into where whereIn whereNot whereNotIn whereNull whereNotNull " +
			"orderBy limit count countDistinct min max sum avg insert batchInsert upsert update increment decrement del delete truncate"},
	},
}
