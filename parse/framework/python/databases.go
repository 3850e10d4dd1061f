package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// dbAPI are the methods of a connection or a cursor that run a statement.
const dbAPI fw.Words = "execute executemany executescript callproc"

// databases reach a database.
var databases = []*fw.Framework{
	djangoORM,
	{Name: "aiosqlite", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "aiosqlite", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "Psycopg", Languages: python, Flows: psycopgFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "psycopg psycopg2 psycopg_pool", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "aiopg", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "aiopg", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "PyMySQL", Languages: python, Flows: pyMySQLFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "pymysql", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "mysqlclient", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "MySQLdb", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "MySQL Connector", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "mysql.connector", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "aiomysql", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "aiomysql", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "pyodbc", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "pyodbc", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "pymssql", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "pymssql", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "python-oracledb", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "oracledb cx_Oracle", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "DuckDB", Languages: python, Flows: duckDBFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "duckdb", Names: dbAPI, Text: "0 sql query operation"}}},
	{Name: "asyncpg", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "asyncpg", Names: "execute executemany fetch fetchrow fetchval", Text: "0 sql query operation"}}},
	{Name: "Databases", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "databases", Names: "execute execute_many fetch_all fetch_one fetch_val", Text: "0 sql query operation"}}},
	{Name: "Tortoise ORM", Languages: python, Flows: tortoiseFlows},
	{Name: "PyMongo", Languages: python, Flows: pyMongoFlows},
	{Name: "Neo4j", Languages: python, Flows: neo4jFlows},
	{Name: "ldap3", Languages: python, Flows: ldapFlows},
	{Name: "peewee", Languages: python, Flows: peeweeFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "peewee", Names: "execute executemany execute_sql", Text: "0 sql query operation"}}},
}
