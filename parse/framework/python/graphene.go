package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var graphene = &fw.Framework{
	Name:      "Graphene",
	Languages: python,
	Flows:     &flow.Rules{Supplied: "root parent info cls ResolveInfo"},
	Declarations: []fw.Declaration{
		{What: "resolver", Names: "resolve_* mutate mutate_and_get_payload perform_mutation", Imports: "graphene graphene_django", Bases: "*ObjectType *Mutation Interface Connection"},
	},
}
