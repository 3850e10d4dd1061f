package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var dapper = &fw.Framework{
	Name:      "Dapper",
	Languages: csharp,
	Flows:     dapperFlows,
	Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "System.Data Microsoft.Data Npgsql MySql.Data MySqlConnector Oracle", Via: "SqlMapper", Names: "Query QueryAsync QueryFirst QueryFirstAsync QueryFirstOrDefault " +
		"QueryFirstOrDefaultAsync QuerySingle QuerySingleAsync Execute ExecuteAsync", Text: "0 sql"}},
}
