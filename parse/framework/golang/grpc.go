package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var grpc = &fw.Framework{
	Name:      "gRPC",
	Languages: golang,
	Declarations: []fw.Declaration{
		{What: "method", Bases: "Unimplemented*Server", Imports: "google.golang.org/grpc", Exported: true},
	},
	Sinks: []fw.Sink{{Class: fw.Connects, Modules: "google.golang.org/grpc", Names: "Dial DialContext NewClient"}},
}
