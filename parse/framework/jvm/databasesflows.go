package jvm

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var jpaFlows = &flow.Rules{Models: []flow.Model{
	{Modules: jpaModules, Names: "sqlRestriction", Sink: flow.SQL, Takes: "0"},
	{Modules: jpaModules, Names: "setParameter setParameterList setString", Does: flow.Drops},
}}

var springDataFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.springframework.data", Via: "JpaSort", Names: "unsafe", Sink: flow.SQL, Takes: "0+"},
	{Modules: "org.springframework.data.mongodb org.bson", Via: ". Document BsonDocument", Names: "BasicQuery parse", Sink: flow.NoSQL, Takes: "0"},
	{Modules: "com.mongodb", Via: "Filters", Names: "where", Sink: flow.NoSQL, Takes: "0"},
	{Modules: "com.mongodb org.bson", Names: "BasicDBObject Document put append", Sink: flow.NoSQL, Takes: "1", When: []flow.Condition{{At: "0", Text: `^\$where$`}}},
}}

var myBatisFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "com.baomidou", Names: "last apply having exists notExists setSql", Sink: flow.SQL, Takes: "0 1", Form: flow.AsMarkup,
		Unless: []flow.Condition{{At: "0", Text: `\{\d`}}},
	{Modules: "com.baomidou", Names: "inSql notInSql", Sink: flow.SQL, Takes: "0+"},
	{Modules: "com.baomidou", Names: "orderBy orderByAsc orderByDesc groupBy", Sink: flow.SQL, Takes: "0+"},
	{Modules: "com.baomidou", Names: "eq ne gt ge lt le like likeLeft likeRight in between set", Does: flow.Drops},
}}

var jooqFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.jooq", Sink: flow.SQL, Takes: "0", Form: flow.AsMarkup,
		Names: "field table condition sql query resultQuery fetch fetchOne fetchSingle fetchValue execute where and or having from"},
	{Modules: "org.jooq", Names: "name val value inline param eq ne gt lt like in set values", Does: flow.Drops},
}}

var jdbiFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.jdbi", Via: "Handle open", Names: "execute select createCall createScript prepareBatch", Sink: flow.SQL, Takes: "0"},
	{Modules: "org.jdbi", Names: "define", Sink: flow.SQL, Takes: "1"},
	{Modules: "org.jdbi", Names: "bind bindList bindBean", Does: flow.Drops},
}}

var exposedFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.jetbrains.exposed", Names: "exec", Sink: flow.SQL, Takes: "0 stmt"},
	{Modules: anyModule, Names: "exec", Sink: flow.SQL, Takes: "0", Unless: []flow.Condition{{At: "@"}}},
}}

var unboundIDFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "com.unboundid.ldap", Names: "search searchForEntry SearchRequest", Sink: flow.LDAP, Takes: "0 2", Form: flow.AsMarkup},
	{Modules: "com.unboundid.ldap", Via: "Filter", Names: "create", Sink: flow.LDAP, Takes: "0"},
	{Modules: "com.unboundid.ldap", Via: "Filter", Names: "encodeValue", Does: flow.Passes, From: "0", Cleans: flow.LDAP},
}}
