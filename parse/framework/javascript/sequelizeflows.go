package javascript

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var sequelizeFlows = &flow.Rules{
	Records: "Model BaseEntity @Entity @Table @Schema",
	Models: []flow.Model{
		{Modules: sequelizeModules, On: "sequelize db *conn *connection pool client knex", Names: "query", Sink: flow.SQL, Takes: "0.query 0.text 0.sql 0", Form: flow.AsMarkup, Does: flow.Drops},
		{Modules: sequelizeModules, Names: "create update upsert build set save", Does: flow.Saves, From: "0"},
		{Modules: sequelizeModules, Names: "escape", Does: flow.Passes, From: "0", Cleans: flow.SQL},
		{Modules: anyModule, Names: "findAll findAndCountAll findByPk findById findOne findOneBy findUnique findFirst findMany", Does: flow.Loads, Key: "@"},
		{Modules: anyModule, Names: "create bulkCreate", Does: flow.Saves, From: "0", Key: "@"},
	},
}
