package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// The methods of database/sql that run a statement, which most drivers repeat: without and with a context before it.
const (
	statements        fw.Words = "Exec Query QueryRow Prepare"
	contextStatements fw.Words = "ExecContext QueryContext QueryRowContext PrepareContext"
)

// databases reach a database.
var databases = []*fw.Framework{
	gorm,
	{Name: "sqlx", Languages: golang, Flows: sqlxFlows, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "github.com/jmoiron/sqlx", Names: statements + " Queryx QueryRowx NamedExec NamedQuery MustExec Preparex PrepareNamed", Text: "0"},
		{Class: fw.RunsSQL, Modules: "github.com/jmoiron/sqlx", Names: contextStatements + " Get Select QueryxContext QueryRowxContext NamedExecContext NamedQueryContext", Text: "1"},
		{Class: fw.RunsSQL, Modules: "github.com/jmoiron/sqlx", Names: "GetContext SelectContext", Text: "2"},
	}},
	{Name: "pgx", Languages: golang, Flows: pgxFlows, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "github.com/jackc/pgx github.com/jackc/pgconn", Names: "Prepare", Text: "2"},
		{Class: fw.RunsSQL, Modules: "github.com/jackc/pgx github.com/jackc/pgconn", Names: contextStatements + " Exec Query QueryRow SendBatch", Text: "1"},
	}},
	{Name: "Bun", Languages: golang, Flows: bunFlows, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "github.com/uptrace/bun", Names: statements + " NewRaw", Text: "0"},
		{Class: fw.RunsSQL, Modules: "github.com/uptrace/bun", Names: contextStatements, Text: "1"},
	}},
	{Name: "Squirrel", Languages: golang, Flows: squirrelFlows},
	{Name: "MongoDB", Languages: golang, Flows: mongoFlows},
	{Name: "go-ldap", Languages: golang, Flows: ldapFlows},
	{Name: "go-redis", Languages: golang, Flows: redisFlows},
	{Name: "gocql", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "github.com/gocql/gocql", Names: statements, Text: "0"}}},
	{Name: "xorm", Languages: golang, Flows: xormFlows, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "xorm.io/xorm", Names: "SQL Exec Query QueryString Where And Or OrderBy", Text: "0"}}},
}
