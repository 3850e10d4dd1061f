package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "SQLx", Languages: rust, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "sqlx", Via: fw.Direct, Names: "query query_as query_scalar query_with query_as_with raw_sql", Text: "0"},
		{Class: fw.RunsSQL, Modules: "sqlx", Names: "execute fetch fetch_all fetch_one fetch_optional"},
	}},
	{Name: "Diesel", Languages: rust, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "diesel diesel_async", Names: "sql_query sql batch_execute", Text: "0"},
		{Class: fw.RunsSQL, Modules: "diesel diesel_async", Names: "execute load first get_result get_results"},
	}},
	{Name: "Rusqlite", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "rusqlite", Names: "execute execute_batch prepare prepare_cached query query_row query_one", Text: "0"}}},
	{Name: "rust-postgres", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "postgres tokio_postgres deadpool_postgres", Names: "execute batch_execute prepare prepare_cached query query_one query_opt simple_query", Text: "0"}}},
	{Name: "mysql", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mysql mysql_async", Names: "execute prepare query query_opt query_drop exec", Text: "0"}}},
	{Name: "SeaORM", Languages: rust, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "sea_orm", Names: "execute execute_unprepared query_one query_all", Text: "0"},
		{Class: fw.RunsSQL, Modules: "sea_orm", Names: "from_string", Text: "1"},
		{Class: fw.RunsSQL, Modules: "sea_orm", Names: "exec"},
	}},
}
