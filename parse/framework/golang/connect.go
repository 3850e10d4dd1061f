package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var connect = &fw.Framework{
	Name:      "Connect",
	Languages: golang,
	Flows:     connectFlows,
	Declarations: []fw.Declaration{
		{What: "method", Imports: "connectrpc.com/connect github.com/bufbuild/connect-go", Parameters: `*Context *connect.Request\[*`, Exported: true},
	},
}
