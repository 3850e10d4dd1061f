package ruby

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: ruby,
	Wirings:   []fw.Wiring{protobuf.Wiring("grpc GRPC", fw.Services{Stub: fw.Between("*.Stub *.Stub.new"), Server: fw.Between("*.Service")})},
}
