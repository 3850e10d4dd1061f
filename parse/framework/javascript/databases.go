package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "node-postgres", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "pg", Names: "query execute"}}},
	{Name: "mysql", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mysql mysql2", Names: "query execute"}}},
	{Name: "MariaDB", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mariadb", Names: "query execute"}}},
	{Name: "mssql", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mssql", Names: "query execute"}}},
	{Name: "oracledb", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "oracledb", Names: "query execute"}}},
	{Name: "libSQL", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "@libsql/client", Names: "query execute"}}},
	{Name: "PlanetScale", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "@planetscale/database", Names: "query execute"}}},
	{Name: "sqlite3", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "sqlite3 sqlite", Via: "Database () verbose open .", Names: "run get all each exec prepare query"}}},
	{Name: "better-sqlite3", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "better-sqlite3", Via: "Database () .", Names: "run get all each exec prepare query"}}},
	{Name: "Postgres.js", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "postgres", Names: "unsafe execute"}}},
	{Name: "TypeORM", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "typeorm", Names: "query execute"}}},
	{Name: "Sequelize", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "sequelize", Names: "query literal"}}},
	{Name: "Knex", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "knex", Names: "raw whereRaw joinRaw orderByRaw havingRaw"}}},
	{Name: "Kysely", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "kysely", Names: "raw literal execute executeTakeFirst"}}},
	{Name: "Drizzle", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "drizzle-orm", Names: "raw execute"}}},
	{Name: "Prisma", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "@prisma/client", Names: "$queryRaw $queryRawUnsafe $executeRaw $executeRawUnsafe"}}},
}
