package dotnet

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var entityFlows = &flow.Rules{
	Habits: flow.SavesAnyClass,
	Models: []flow.Model{
		{Modules: entityModules, On: "*", Sink: flow.SQL, Takes: "0 sql",
			Names: "FromSqlRaw ExecuteSqlRaw ExecuteSqlRawAsync SqlQueryRaw ExecuteSqlCommand ExecuteSqlCommandAsync"},
		{Modules: entityModules, On: "*", Does: flow.Drops,
			Names: "FromSql FromSqlInterpolated ExecuteSql ExecuteSqlAsync ExecuteSqlInterpolated ExecuteSqlInterpolatedAsync SqlQuery"},
		{Modules: entityModules, Names: "Add AddAsync Update Attach", Does: flow.Saves, From: "0"},
	},
}

var dapperFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Dapper", On: "*conn *connection con cn cnn db", Sink: flow.SQL, Takes: "0 sql",
		Names: "Query QueryAsync QueryFirst QueryFirstAsync QueryFirstOrDefault QueryFirstOrDefaultAsync QuerySingle QuerySingleAsync QuerySingleOrDefault " +
			"QuerySingleOrDefaultAsync QueryMultiple QueryMultipleAsync Execute ExecuteAsync ExecuteScalar ExecuteScalarAsync"},
}}
