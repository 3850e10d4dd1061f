package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "SQLite", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Names: "sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3"}}},
	{Name: "MySQL", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Names: "mysql_query mysql_real_query"}}},
	{Name: "libpq", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Names: "PQexec PQexecParams PQsendQuery PQprepare"}}},
	{Name: "ODBC", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Names: "SQLExecDirect"}}},
	{Name: "libpqxx", Languages: cpp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "pqxx", Names: "exec exec_params prepare"}}},
	{Name: "SQLiteCpp", Languages: cpp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "SQLite", Names: "exec"}}},
	{Name: "MySQL Connector/C++", Languages: cpp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "sql", Names: "execute executeQuery executeUpdate prepareStatement"}}},
}
