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
		{Modules: entityModules + " System.Linq", Names: "Select", Does: flow.Maps, From: "@"},
		{Modules: entityModules + " System.Linq", Names: "ToList ToArray ToListAsync ToArrayAsync AsEnumerable", Does: flow.Keeps, From: "@"},
		{Modules: entityModules + " System.Linq", Does: flow.Gets, From: "@",
			Names: "First FirstOrDefault Single SingleOrDefault FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync"},
	},
}

var dapperFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Dapper", On: "*conn *connection con cn cnn db", Sink: flow.SQL, Takes: "0 sql",
		Names: "Query QueryAsync QueryFirst QueryFirstAsync QueryFirstOrDefault QueryFirstOrDefaultAsync QuerySingle QuerySingleAsync QuerySingleOrDefault " +
			"QuerySingleOrDefaultAsync QueryMultiple QueryMultipleAsync Execute ExecuteAsync ExecuteScalar ExecuteScalarAsync"},
}}
