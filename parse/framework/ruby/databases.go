package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	activeRecord,
	{Name: "pg", Languages: ruby, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "PG", Names: "exec exec_params async_exec query", Text: "0"}}},
	{Name: "Mysql2", Languages: ruby, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "Mysql2", Names: "query execute", Text: "0"}}},
	{Name: "sqlite3", Languages: ruby, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "SQLite3", Names: "query execute execute_batch", Text: "0"}}},
	{Name: "Net::LDAP", Languages: ruby, Flows: netLDAPFlows},
	{Name: "Sequel", Languages: ruby, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "Sequel", Names: "execute run lit", Text: "0"}}},
}
