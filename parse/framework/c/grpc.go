package c

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: cpp,
	Wirings: []fw.Wiring{protobuf.Wiring("grpc grpcpp", fw.Services{
		Stub: fw.Between("*.Stub *.NewStub *.StubInterface"), Server: fw.Between("*.Service *.CallbackService"),
	})},
	Qualifiers: "grpc",
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*Service", Parameters: "*ServerContext* * *"},
	},
}
