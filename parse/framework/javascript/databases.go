package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	prisma, typeORM, sequelize, drizzle, knex, mongoose,
	{Name: "node-postgres", Languages: scripts, Flows: postgresFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "pg", Names: "query execute", Text: "0.text 0.sql 0"}}},
	{Name: "mysql", Languages: scripts, Flows: mySQLFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mysql mysql2", Names: "query execute", Text: "0.text 0.sql 0"}}},
	{Name: "MariaDB", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mariadb", Names: "query execute", Text: "0.text 0.sql 0"}}},
	{Name: "mssql", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mssql", Names: "query execute", Text: "0.text 0.sql 0"}}},
	{Name: "oracledb", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "oracledb", Names: "query execute", Text: "0.text 0.sql 0"}}},
	{Name: "libSQL", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "@libsql/client", Names: "query execute", Text: "0.text 0.sql 0"}}},
	{Name: "PlanetScale", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "@planetscale/database", Names: "query execute", Text: "0.text 0.sql 0"}}},
	{Name: "sqlite3", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "sqlite3 sqlite", Via: "Database () verbose open .", Names: "run get all each exec prepare query", Text: "0.text 0.sql 0"}}},
	{Name: "better-sqlite3", Languages: scripts, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "better-sqlite3", Via: "Database () .", Names: "run get all each exec prepare query", Text: "0"},
	}},
	{Name: "Postgres.js", Languages: scripts, Flows: taggedFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "postgres", Names: "unsafe execute", Text: "0.text 0.sql 0"}}},
	{Name: "pg-promise", Languages: scripts, Flows: pgPromiseFlows},
	{Name: "MikroORM", Languages: scripts, Flows: mikroORMFlows},
	{Name: "MongoDB", Languages: scripts, Flows: mongoDBFlows},
	{Name: "Neo4j", Languages: scripts, Flows: neo4jFlows},
	{Name: "ldapjs", Languages: scripts, Flows: ldapFlows},
	{Name: "Kysely", Languages: scripts, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "kysely", Names: "raw literal", Text: "0"},
		{Class: fw.RunsSQL, Modules: "kysely", Names: "execute executeTakeFirst"},
	}},
}
