package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var ldapFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "ldap3", Names: "search", Sink: flow.LDAP, Takes: "0 1 search_base search_filter"},
	{Modules: "ldap", Names: "search search_s search_st search_ext search_ext_s", Sink: flow.LDAP, Takes: "0 2 base filterstr"},
	{Modules: "ldap ldap3", Names: "escape_filter_chars escape_rdn escape_dn_chars", Does: flow.Passes, Cleans: flow.LDAP},
	{Modules: "ldap", Names: "filter_format", Does: flow.Passes, From: "0"},
}}

var pyMongoFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pymongo motor flask_pymongo", On: "*collection", Sink: flow.NoSQL, Takes: "0 filter", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin",
		Names: "find find_one find_one_and_update find_one_and_delete find_one_and_replace replace_one update_one update_many delete_one delete_many count_documents"},
	{Modules: "pymongo motor flask_pymongo", Names: "aggregate", Sink: flow.NoSQL, Takes: "0.0.$match", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin"},
	{Modules: "bson", Names: "ObjectId", Does: flow.Drops},
}}

var psycopgFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "psycopg psycopg2", Via: "sql", Names: "Identifier Literal Placeholder", Does: flow.Drops},
	{Modules: "psycopg psycopg2", Names: "mogrify", Does: flow.Passes, From: "0"},
	{Modules: "psycopg psycopg2", Names: "quote_ident", Does: flow.Passes, From: "0", Cleans: flow.SQL},
	{Modules: "psycopg psycopg2", Via: "extras", Names: "execute_values execute_batch", Sink: flow.SQL, Takes: "1 sql"},
	{Modules: "psycopg psycopg2", Names: "copy_expert copy", Sink: flow.SQL, Takes: "0"},
}}

var pyMySQLFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pymysql MySQLdb", Names: "escape_string", Does: flow.Passes, From: "0", Cleans: flow.Escaped},
	{Modules: "pymysql MySQLdb", Names: "escape literal", Does: flow.Passes, From: "0", Cleans: flow.SQL},
}}

var duckDBFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "duckdb", Names: "sql query", Sink: flow.SQL, Takes: "0 query"},
}}

var peeweeFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "peewee", Names: "SQL raw", Sink: flow.SQL, Takes: "0 sql"},
}}

var tortoiseFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "tortoise", Names: "execute_query execute_query_dict execute_script raw RawSQL", Sink: flow.SQL, Takes: "0 query sql"},
}}

var neo4jFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "neo4j", Names: "run execute_query", Sink: flow.NoSQL, Takes: "0 query"},
}}
