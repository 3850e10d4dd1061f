package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	jpa, springData, myBatis,
	{Name: "Jdbi", Languages: both, Flows: jdbiFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.jdbi", Names: "createQuery createUpdate", Text: "0"}}},
	{Name: "UnboundID", Languages: both, Flows: unboundIDFlows},
	{Name: "jOOQ", Languages: both, Flows: jooqFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.jooq", Names: "fetch execute resultQuery", Text: "0"}}},
	{Name: "AndroidX Room", Languages: both, Repositories: []fw.Repository{{Modules: "androidx.room", Marks: "Query Insert Update Upsert Delete"}}},
	{Name: "Exposed", Languages: kotlin, Flows: exposedFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.jetbrains.exposed", Names: "exec", Text: "0"}}},
}
