package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: golang,
	Flows:     grpcFlows,
	Wirings: []fw.Wiring{protobuf.Wiring("google.golang.org/grpc", fw.Services{
		Stub: fw.Between("New*Client *Client"), Server: fw.Between("Unimplemented*Server"), Registrar: fw.Between("Register*Server"), Registered: "1",
	})},
	Declarations: []fw.Declaration{
		{What: "method", Bases: "Unimplemented*Server", Imports: "google.golang.org/grpc", Exported: true},
	},
	Sinks: []fw.Sink{{Class: fw.Connects, Modules: "google.golang.org/grpc", Names: "Dial DialContext NewClient"}},
}
