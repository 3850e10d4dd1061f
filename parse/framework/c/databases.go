package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "SQLite", Languages: both, Flows: sqliteFlows, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Names: "sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3", Text: "1"},
	}},
	{Name: "MySQL", Languages: both, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Names: "mysql_query mysql_real_query", Text: "1"},
	}},
	{Name: "libpq", Languages: both, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Names: "PQexec PQexecParams PQsendQuery", Text: "1"},
		{Class: fw.RunsSQL, Names: "PQprepare", Text: "2"},
	}},
	{Name: "ODBC", Languages: both, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Names: "SQLExecDirect", Text: "1"},
	}},
	{Name: "libpqxx", Languages: cpp, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "pqxx", Names: "exec exec_params", Text: "0"},
		{Class: fw.RunsSQL, Modules: "pqxx", Names: "prepare", Text: "last"},
	}},
	{Name: "SQLiteCpp", Languages: cpp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "SQLite", Names: "exec", Text: "0"}}},
	{Name: "MySQL Connector/C++", Languages: cpp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "sql", Names: "execute executeQuery executeUpdate prepareStatement", Text: "0"}}},
}
