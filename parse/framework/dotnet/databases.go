package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "Npgsql", Languages: csharp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "Npgsql", Names: commands}}},
	{Name: "MySQL Connector/NET", Languages: csharp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "MySql.Data", Names: commands}}},
	{Name: "MySqlConnector", Languages: csharp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "MySqlConnector", Names: commands}}},
	{Name: "ODP.NET", Languages: csharp, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "Oracle", Names: commands}}},
}
