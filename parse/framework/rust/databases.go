package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "SQLx", Languages: rust, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "sqlx", Via: fw.Direct, Names: "query query_as query_scalar query_with query_as_with raw_sql"},
		{Class: fw.RunsSQL, Modules: "sqlx", Names: "execute fetch fetch_all fetch_one fetch_optional"},
	}},
	{Name: "Diesel", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "diesel diesel_async", Names: "sql_query sql execute load first get_result get_results batch_execute"}}},
	{Name: "Rusqlite", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "rusqlite", Names: "execute execute_batch prepare prepare_cached query query_row query_one"}}},
	{Name: "rust-postgres", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "postgres tokio_postgres deadpool_postgres", Names: "execute batch_execute prepare prepare_cached query query_one query_opt simple_query"}}},
	{Name: "mysql", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mysql mysql_async", Names: "execute prepare query query_opt query_drop exec"}}},
	{Name: "SeaORM", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "sea_orm", Names: "execute execute_unprepared query_one query_all exec from_string"}}},
}
