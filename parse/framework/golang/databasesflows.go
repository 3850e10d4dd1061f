package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// isText is the condition that an argument is a string, where a library also takes a struct or a map.
func isText(at flow.Places) []flow.Condition { return []flow.Condition{{At: at, Type: "string"}} }

const (
	gormClauses fw.Words = "Where Or Not Order Group Having Joins InnerJoins Select Distinct Table Pluck"
	gormFinders fw.Words = "First Last Take Find FirstOrCreate FirstOrInit Delete"
)

var gormFlows = &flow.Rules{Models: []flow.Model{
	{Modules: gormModules, Names: gormClauses, Sink: flow.SQL, Takes: "0", When: isText("0")},
	{Modules: gormModules, Names: gormClauses + " Expr", Sink: flow.SQL, Takes: "0", Form: flow.AsMarkup, Does: flow.Drops},
	{Modules: gormModules, Names: gormFinders, Sink: flow.SQL, Takes: "1", When: isText("1")},
	{Modules: gormModules, Names: gormFinders, Sink: flow.SQL, Takes: "1", Form: flow.AsMarkup, Does: flow.Drops},
	{Modules: gormModules, Via: "clause", Names: "Expr NamedExpr", Sink: flow.SQL, Takes: "SQL"},
	{Modules: gormModules, Names: "Create CreateInBatches Save Updates", Does: flow.Saves, From: "0"},
	{Modules: gormModules, Names: "Model WithContext Preload Scopes Clauses Limit Offset", Does: flow.Drops},
}}

var xormFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "xorm.io/xorm github.com/go-xorm/xorm", Names: "Where And Or OrderBy GroupBy Having Select Table", Sink: flow.SQL, Takes: "0", When: isText("0")},
	{Modules: "xorm.io/xorm github.com/go-xorm/xorm", Sink: flow.SQL, Takes: "0", Form: flow.AsMarkup, Does: flow.Drops,
		Names: "Where And Or OrderBy GroupBy Having Select Table SQL Exec Query"},
	{Modules: "xorm.io/xorm github.com/go-xorm/xorm", Names: "ID In NotIn Asc Desc Cols Limit Get Find Count Insert Update Delete", Does: flow.Drops},
}}

var sqlxFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/jmoiron/sqlx", Via: fw.Direct, Names: "In Named", Does: flow.Passes, From: "0"},
	{Modules: "github.com/jmoiron/sqlx", Via: fw.Direct, Names: "Get Select", Sink: flow.SQL, Takes: "2"},
	{Modules: "github.com/jmoiron/sqlx", Via: fw.Direct, Names: "GetContext SelectContext", Sink: flow.SQL, Takes: "3"},
	{Modules: "github.com/jmoiron/sqlx", Does: flow.Drops,
		Via:   "Stmt Stmtx StmtxContext NamedStmt Prepare PrepareContext Preparex PreparexContext PrepareNamed PrepareNamedContext",
		Names: statements + " " + contextStatements + " Queryx QueryRowx QueryxContext QueryRowxContext Get Select GetContext SelectContext MustExec"},
	{Modules: "github.com/jmoiron/sqlx", Names: "Rebind", Does: flow.Keeps, From: "last"},
}}

var pgxFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/jackc/pgx", Names: "Sanitize", Does: flow.Drops},
	{Modules: "github.com/jackc/pgx", Via: "Batch", Names: "Queue", Sink: flow.SQL, Takes: "0"},
	{Modules: "github.com/lib/pq", Via: fw.Direct, Names: "QuoteIdentifier QuoteLiteral", Does: flow.Passes, From: "0", Cleans: flow.SQL},
}}

var squirrelFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/Masterminds/squirrel", Names: "Where Having", Sink: flow.SQL, Takes: "0", When: isText("0")},
	{Modules: "github.com/Masterminds/squirrel", Names: "Where Having", Sink: flow.SQL, Takes: "0", Form: flow.AsMarkup, Does: flow.Drops},
	{Modules: "github.com/Masterminds/squirrel", Sink: flow.SQL, Takes: "0",
		Names: "Expr Join LeftJoin InnerJoin RightJoin Prefix Suffix From Into Set Column OrderByClause"},
	{Modules: "github.com/Masterminds/squirrel", Names: "Select Columns OrderBy GroupBy", Sink: flow.SQL, Takes: "0+"},
	{Modules: "github.com/Masterminds/squirrel", Names: "Values SetMap Limit Offset", Does: flow.Drops},
}}

var bunFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/uptrace/bun", Names: "Where WhereOr Having OrderExpr ColumnExpr TableExpr GroupExpr Join Safe", Sink: flow.SQL, Takes: "0"},
}}

const mongoFinders fw.Words = "Find FindOne FindOneAndUpdate FindOneAndDelete UpdateOne UpdateMany DeleteOne DeleteMany CountDocuments"

// mongoFlows knows that a string cannot be an operator, so only scripts and parsed filters count.
var mongoFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "go.mongodb.org/mongo-driver", Sink: flow.NoSQL, Takes: "1.$where", Form: flow.AsWhole, Does: flow.Drops, Names: mongoFinders},
	{Modules: "go.mongodb.org/mongo-driver", Sink: flow.NoSQL, Takes: "1", Form: flow.AsBody, Names: mongoFinders, When: []flow.Condition{{At: "1", Type: "M"}}},
	{Modules: "go.mongodb.org/mongo-driver", Names: "UnmarshalExtJSON", Sink: flow.NoSQL, Takes: "0"},
	{Modules: "go.mongodb.org/mongo-driver", Names: "ObjectIDFromHex", Does: flow.Drops},
}}

var ldapFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/go-ldap/ldap gopkg.in/ldap.v2 gopkg.in/ldap.v3", Via: fw.Direct, Names: "NewSearchRequest", Sink: flow.LDAP, Takes: "0 6"},
	{Modules: "github.com/go-ldap/ldap gopkg.in/ldap.v2 gopkg.in/ldap.v3", Via: fw.Direct, Names: "SearchRequest", Sink: flow.LDAP, Takes: "BaseDN Filter"},
	{Modules: "github.com/go-ldap/ldap gopkg.in/ldap.v2 gopkg.in/ldap.v3", Via: fw.Direct, Names: "EscapeFilter EscapeDN", Does: flow.Passes, From: "0", Cleans: flow.LDAP},
}}

var redisFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/redis/go-redis github.com/go-redis/redis", Names: "Eval", Sink: flow.Eval, Takes: "1"},
	{Modules: "github.com/redis/go-redis github.com/go-redis/redis", Names: "Get GetDel HGet HGetAll MGet LRange SMembers", Does: flow.Drops},
}}
