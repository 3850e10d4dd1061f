package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var grpc = &fw.Framework{
	Name:       "gRPC",
	Languages:  cpp,
	Qualifiers: "grpc",
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*Service", Parameters: "*ServerContext* * *"},
	},
}
