package dotnet

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: csharp,
	Wirings: []fw.Wiring{protobuf.Wiring("Grpc", fw.Services{
		Stub: nested("Client"), Server: nested("Base"), Async: "Async",
	})},
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*Base", Parameters: "* ServerCallContext", Exported: true},
		{What: "method", Bases: "*Base", Parameters: "* IServerStreamWriter* ServerCallContext", Exported: true},
	},
}

// nested reads a name such as `Stock.StockClient`.
func nested(suffix string) func(string) string {
	serviceOf := fw.Between(fw.Words("*" + suffix))
	return func(name string) string {
		if service := serviceOf(name); service != "" && strings.HasSuffix("."+name, "."+service+"."+service+suffix) {
			return service
		}
		return ""
	}
}
