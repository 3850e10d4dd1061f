package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: python,
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*Servicer", Imports: "grpc", Exported: true},
	},
}
