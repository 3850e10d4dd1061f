package php

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var doctrineFlows = &flow.Rules{
	Records: "@Entity @Embeddable @MappedSuperclass",
	Models: []flow.Model{
		{Modules: "Doctrine", Sink: flow.SQL, Takes: "0 $sql $dql",
			Names: "prepare query exec executeQuery executeStatement executeUpdate createQuery createNativeQuery setDQL fetchAll fetchAssoc fetchColumn fetchOne " +
				"fetchAssociative fetchNumeric fetchFirstColumn fetchAllAssociative fetchAllNumeric fetchAllKeyValue iterateAssociative"},
		{Modules: anyModule, On: "em *manager *conn *connection *doctrine", Names: "createQuery createNativeQuery executeQuery executeStatement", Sink: flow.SQL, Takes: "0"},
		{Modules: "Doctrine", On: "qb *querybuilder createquerybuilder", Sink: flow.SQL, Takes: "0+",
			Names: "where andWhere orWhere having andHaving orHaving select addSelect groupBy addGroupBy orderBy addOrderBy"},
		{Modules: "Doctrine", Names: "join innerJoin leftJoin from", Sink: flow.SQL, Takes: "0 3"},
		{Modules: "Doctrine", On: "qb *querybuilder expr", Names: "in notIn", Does: flow.Passes, From: "0", Unless: []flow.Condition{{At: "1", Text: `[\x00,]`}}}, // it quotes a list's items
		{Modules: "Doctrine", Names: "quote quoteIdentifier literal", Does: flow.Passes, From: "0", Cleans: flow.SQL},
		{Modules: "Doctrine", On: "qb *query *builder *repository *repo", Does: flow.Drops,
			Names: "setParameter setParameters createNamedParameter createPositionalParameter setMaxResults setFirstResult find findBy findOneBy count"},
	},
}
