package javascript

import (
	"regexp"
	"strings"
	"unicode"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var grpc = &fw.Framework{Name: "gRPC", Languages: scripts, Wirings: []fw.Wiring{grpcWiring()}}

// generatedModule fits a name within protoc's output, or within a folder where that of ts-proto is kept.
var generatedModule = regexp.MustCompile(`_grpc_pb|(^|[._-])(protos?|protobufs?|grpc|pb|gen|generated)[._-]`)

func grpcWiring() fw.Wiring {
	generatedStub, generatedServer := fw.Between("*Client"), fw.Between("*Service")
	w := protobuf.Wiring("@grpc/grpc-js grpc @nestjs/microservices", fw.Services{
		Stub: func(name string) string {
			if strings.HasSuffix(name, "Client") && generatedModule.MatchString(name) {
				return generatedStub(name)
			}
			return loadedService(name)
		},
		Server: func(name string) string {
			if loaded, ok := strings.CutSuffix(name, ".service"); ok {
				return loadedService(loaded)
			}
			return generatedServer(name)
		},
	})
	w.Offers = []fw.End{
		{Names: "addService", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: "1"},
		{Names: "GrpcMethod GrpcStreamMethod GrpcStreamCall", On: fw.OnFunction, Key: fw.Key{Text: "0"}, Target: "1"},
	}
	return w
}

// loadedService names a service whose schema is loaded as the program runs: `loadPackageDefinition(…).shop.Stock`.
func loadedService(name string) string {
	if last := name[strings.LastIndexByte(name, '.')+1:]; strings.Contains(name, ".loadPackageDefinition.") && last != "" && unicode.IsUpper(rune(last[0])) {
		return last
	}
	return ""
}
