package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var graphQL = &fw.Framework{
	Name:      "GraphQL",
	Languages: scripts,
	Flows:     graphQLFlows,
	APIs: []fw.API{
		{Modules: "@nestjs/graphql type-graphql", Rules: []fw.Rule{
			{Names: "Query Mutation Subscription ResolveField FieldResolver", On: fw.OnFunction, Role: fw.Serves, What: "resolver"},
		}},
		{Modules: "@apollo/server apollo-server apollo-server-express apollo-server-lambda graphql-yoga @graphql-tools/schema", Rules: []fw.Rule{
			{Names: "ApolloServer createSchema makeExecutableSchema", Role: fw.Serves, What: "resolver", Target: "0.resolvers"},
		}},
	},
}
