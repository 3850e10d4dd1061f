package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var alchemyFlows = &flow.Rules{
	Records: "Model SQLModel DeclarativeBase declarative_base Document",
	Models: []flow.Model{
		{Modules: alchemyModules, Names: "text literal_column DDL exec_driver_sql", Sink: flow.SQL, Takes: "0 text statement"},
		{Modules: alchemyModules, Names: "execute exec scalar scalars", Sink: flow.SQL, Takes: "0 statement", Form: flow.AsMarkup, Does: flow.Drops},
		{Modules: alchemyModules, Names: "prefix_with suffix_with op", Sink: flow.SQL, Takes: "0"},
		{Modules: alchemyModules, Names: "select insert update delete values where filter filter_by order_by bindparams params", Does: flow.Drops},
	},
}
