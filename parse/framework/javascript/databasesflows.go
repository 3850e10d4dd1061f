package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var mySQLFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "mysql mysql2 sqlstring", On: "*conn *connection pool db", Names: "escape escapeId", Does: flow.Passes, From: "0", Cleans: flow.SQL},
	{Modules: "mysql mysql2 sqlstring", Names: "format", Does: flow.Passes, From: "0"},
}}

var postgresFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pg pg-format", Names: "escapeLiteral escapeIdentifier ident literal", Does: flow.Passes, From: "0", Cleans: flow.SQL},
	{Names: "pg-format", Does: flow.Passes, From: "0", Unless: []flow.Condition{{At: "0", Text: "%s"}}},
}}

var pgPromiseFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pg-promise", Names: "query none one oneOrNone many manyOrNone any result multi each map", Sink: flow.SQL, Takes: "0.text 0", Form: flow.AsBody},
}}

// taggedFlows has the tag by which several libraries bind the values of a template literal.
var taggedFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "postgres", Names: "execute", Does: flow.Drops},
	{Modules: anyModule, Names: "sql", Does: flow.Drops},
}}

var knexFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "knex", On: "knex trx db", Names: "raw", Sink: flow.SQL, Takes: "0"},
	{Modules: "knex", On: "*", Names: "whereRaw andWhereRaw orWhereRaw joinRaw fromRaw groupByRaw orderByRaw havingRaw orHavingRaw", Sink: flow.SQL, Takes: "0"},
}}

var prismaFlows = &flow.Rules{Models: []flow.Model{
	{Modules: prismaModules, On: "*", Names: "$queryRawUnsafe $executeRawUnsafe", Sink: flow.SQL, Takes: "0"},
	{Modules: prismaModules, Names: "$queryRaw $executeRaw sql join", Does: flow.Drops},
	{Modules: prismaModules, Names: "findRaw $runCommandRaw", Sink: flow.NoSQL, Takes: "0", Form: flow.AsFilter, Key: "$where $function"},
	{Modules: prismaModules, Names: "create update updateMany upsert", Does: flow.Saves, From: "0.data 0.create 0.update", Key: "@"},
	{Modules: prismaModules, Names: "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany", Does: flow.Loads, Key: "@"},
}}

var typeORMFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "typeorm", Sink: flow.SQL, Takes: "0", Form: flow.AsMarkup,
		Names: "where andWhere orWhere having andHaving orHaving orderBy addOrderBy groupBy addGroupBy select addSelect"},
	{Modules: "typeorm", Names: "innerJoin leftJoin innerJoinAndSelect leftJoinAndSelect", Sink: flow.SQL, Takes: "2", Form: flow.AsMarkup},
	{Modules: "typeorm", Via: fw.Direct, Names: "Raw", Sink: flow.SQL, Takes: "0"},
	{Modules: "typeorm", Names: "setParameter setParameters set values", Does: flow.Drops},
	{Modules: "typeorm", Names: "create save insert upsert", Does: flow.Saves, From: "0"},
	{Modules: "typeorm", Names: "update", Does: flow.Saves, From: "1"},
}}

var mikroORMFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "@mikro-orm", Names: "execute raw where andWhere orWhere having", Sink: flow.SQL, Takes: "0", Form: flow.AsMarkup},
}}

var mongoDBFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "mongodb marsdb nedb", On: "*collection", Names: filtered, Sink: flow.NoSQL, Takes: "0", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin"},
	{Modules: anyModule, On: "db", Names: "findOne updateOne updateMany deleteOne deleteMany", Sink: flow.NoSQL, Takes: "0", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin"},
	{Modules: "mongodb mongoose", Names: "aggregate", Sink: flow.NoSQL, Takes: "0.0.$match", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin"},
	{Modules: "mongodb mongoose bson", Names: "ObjectId ObjectID", Does: flow.Drops},
	{Modules: "mongodb mongoose bson", Names: "isValid isValidObjectId", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
	{Names: "mongo-sanitize", Does: flow.Passes, From: "0", Cleans: flow.Textual},
}}

// filtered are the methods of a collection that take a filter first.
const filtered fw.Words = "find findOne findOneAndUpdate findOneAndDelete findOneAndReplace update updateOne updateMany replaceOne remove " +
	"deleteOne deleteMany count countDocuments exists"

var ldapFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "ldapjs ldapts", Names: "search", Sink: flow.LDAP, Takes: "0 1.filter", Form: flow.AsMarkup},
	{Modules: "ldap-escape", Names: "filter dn", Does: flow.Passes, Cleans: flow.LDAP},
}}

var neo4jFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "neo4j-driver", Names: "run executeQuery", Sink: flow.NoSQL, Takes: "0"},
}}
