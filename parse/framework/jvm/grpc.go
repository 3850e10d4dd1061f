package jvm

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/framework/protobuf"
)

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: both,
	Flows:     &flow.Rules{Supplied: "StreamObserver"},
	Wirings: []fw.Wiring{protobuf.Wiring("io.grpc net.devh.boot.grpc", fw.Services{
		Stub: stubOf, Server: fw.Between("*CoroutineImplBase *ImplBase *Grpc.AsyncService"),
	})},
	Declarations: []fw.Declaration{
		{What: "method", Bases: "*ImplBase", Imports: "io.grpc", Exported: true},
		{What: "method", Bases: "*CoroutineImplBase", Exported: true},
	},
}

var stubNames = fw.Between("*Grpc.newBlockingStub *Grpc.newBlockingV2Stub *Grpc.newFutureStub *Grpc.newStub *BlockingV2Stub *BlockingStub *FutureStub *CoroutineStub *Stub")

// stubOf passes over the calls that only configure a stub, such as `withDeadlineAfter`.
func stubOf(name string) string {
	if !strings.Contains(name, "Grpc") {
		return ""
	}
	name, _, _ = strings.Cut(name, ".with")
	return stubNames(name)
}
