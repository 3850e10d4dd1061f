package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// statements are the methods of database/sql that run one, which most drivers repeat.
const statements fw.Words = "Exec ExecContext Query QueryContext QueryRow QueryRowContext Prepare PrepareContext"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "sqlx", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "github.com/jmoiron/sqlx", Names: statements + " Get GetContext Select SelectContext Queryx QueryxContext QueryRowx QueryRowxContext NamedExec NamedExecContext NamedQuery NamedQueryContext MustExec Preparex PrepareNamed"}}},
	{Name: "pgx", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "github.com/jackc/pgx github.com/jackc/pgconn", Names: statements + " SendBatch"}}},
	{Name: "Bun", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "github.com/uptrace/bun", Names: statements + " NewRaw"}}},
	{Name: "gocql", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "github.com/gocql/gocql", Names: statements}}},
	{Name: "GORM", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "gorm.io/gorm github.com/jinzhu/gorm", Names: "Raw Exec Where Or Not Order Group Having Joins Select Table First Last Take Find Create Save Update Updates Delete"}},
		Reflection: fw.Reflection{Hooks: []fw.Convention{{Names: ".TableName .BeforeSave .BeforeCreate .BeforeUpdate .BeforeDelete .AfterSave .AfterCreate .AfterUpdate .AfterDelete .AfterFind .Gorm*"}}}},
	{Name: "xorm", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "xorm.io/xorm", Names: "SQL Exec Query QueryString Where And Or OrderBy"}}},
}
