package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var graphene = &fw.Framework{
	Name:      "Graphene",
	Languages: python,
	Declarations: []fw.Declaration{
		{What: "resolver", Names: "resolve_* mutate mutate_and_get_payload perform_mutation", Imports: "graphene graphene_django", Bases: "*ObjectType *Mutation Interface Connection"},
	},
}
