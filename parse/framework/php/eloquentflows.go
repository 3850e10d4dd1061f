package php

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var eloquentFlows = &flow.Rules{
	Records: "Model Pivot User Authenticatable",
	Models: []flow.Model{
		{Modules: eloquentModules, On: "*", Sink: flow.SQL, Takes: "0 $sql $expression",
			Names: "whereRaw orWhereRaw selectRaw orderByRaw havingRaw orHavingRaw groupByRaw fromRaw"},
		{Modules: eloquentModules, Names: "Expression", Sink: flow.SQL, Takes: "0"},
		{Modules: `DB Illuminate\Support\Facades\DB Illuminate\Database\Connection Illuminate\Database\ConnectionInterface`, Via: ". connection", Sink: flow.SQL, Takes: "0 $query",
			Names: "select selectOne selectResultSets selectFromWriteConnection scalar cursor insert update delete affectingStatement"},
		{Modules: eloquentModules, Names: "create forceCreate update fill forceFill insert firstOrCreate updateOrCreate", Does: flow.Saves, From: "0+"},
		{Modules: eloquentModules, Does: flow.Drops,
			Names: "where orWhere whereNot whereIn whereNotIn whereBetween whereDate whereLike whereRelation orderBy orderByDesc select addSelect groupBy having join " +
				"leftJoin limit offset take skip table with"},
		{Modules: anyModule, Names: "findOrFail firstOrFail getKey getTable getMorphClass", Does: flow.Drops},
	},
}
