package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: both,
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*ImplBase", Imports: "io.grpc", Exported: true},
		{What: "method", Bases: "*CoroutineImplBase", Exported: true},
	},
}
