package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const sequelizeModules fw.Words = "sequelize sequelize-typescript @sequelize/core"

var sequelize = &fw.Framework{
	Name:      "Sequelize",
	Languages: scripts,
	Flows:     sequelizeFlows,
	Prelude: `
-- sequelize.ts --
declare class Model {
  static findAll(...a): Promise<this[]>; static findAndCountAll(...a): Promise<{ rows: this[]; count: number }>; static findOne(...a): Promise<this>; static findByPk(...a): Promise<this>;
  static build(...a): this; static create(...a): Promise<this>; static bulkCreate(...a): Promise<this[]>; static upsert(...a): Promise<[this, boolean]>;
  static findOrCreate(...a): Promise<[this, boolean]>; static findOrBuild(...a): Promise<[this, boolean]>;
  static scope(...a): typeof this; static unscoped(): typeof this;
  save(...a): Promise<this>; reload(...a): Promise<this>; update(...a): Promise<this>; set(...a): this;
}
-- sequelize-typescript.ts --
export { Model } from "sequelize";
-- @sequelize/core.ts --
export { Model } from "sequelize";
`,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: sequelizeModules, Names: "query literal", Text: "0.query 0"},
		{Class: fw.Queries, Modules: sequelizeModules, Names: sequelizeFinders + " findAll findAndCountAll bulkCreate upsert count min max sum aggregate truncate " + sequelizeWriters},
		{Class: fw.Queries, Modules: sequelizeModules, Via: sequelizeFinders, Names: sequelizeWriters},
	},
}

// The methods that give one record, and those that a record has.
const (
	sequelizeFinders fw.Words = "findOne findByPk findOrCreate findOrBuild findCreateFind create"
	sequelizeWriters fw.Words = "save update destroy restore reload increment decrement"
)
