package rust

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var tonic = &fw.Framework{
	Name:      "tonic",
	Languages: rust,
	Wirings: []fw.Wiring{protobuf.Wiring("tonic", fw.Services{
		Stub: stubOf, Server: serverOf,
	})},
	Declarations: []fw.Declaration{
		{What: "method", Imports: "tonic", Parameters: "*Request<*", Exported: true},
	},
}

// stubOf reads a name such as `stock_client.StockClient.connect`.
func stubOf(name string) string {
	_, rest, _ := strings.Cut(name, "_client.")
	client, _, _ := strings.Cut(rest, ".")
	if service, ok := strings.CutSuffix(client, "Client"); ok {
		return service
	}
	return ""
}

// serverOf reads the name of a trait such as `stock_server.Stock`.
func serverOf(name string) string {
	if _, service, _ := strings.Cut(name, "_server."); !strings.Contains(service, ".") {
		return service
	}
	return ""
}
