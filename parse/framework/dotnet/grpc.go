package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: csharp,
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*Base", Parameters: "* ServerCallContext", Exported: true},
		{What: "method", Bases: "*Base", Parameters: "* IServerStreamWriter* ServerCallContext", Exported: true},
	},
}
