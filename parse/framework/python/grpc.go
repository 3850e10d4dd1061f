package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: python,
	Flows:     &flow.Rules{Parameters: []flow.Source{flow.NoInput, flow.RemoteText, flow.NoInput}},
	Wirings: []fw.Wiring{protobuf.Wiring("grpc grpclib", fw.Services{
		Stub: fw.Between("*Stub"), Server: fw.Between("*Servicer"), Registrar: fw.Between("add_*Servicer_to_server"), Registered: "0 servicer",
	})},
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*Servicer", Imports: "grpc", Exported: true},
	},
}
