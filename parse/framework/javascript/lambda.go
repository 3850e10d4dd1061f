package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var lambda = &fw.Framework{
	Name:      "Lambda",
	Languages: scripts,
	Flows:     lambdaFlows,
	Exports: []fw.Export{
		{Names: "handler lambdaHandler", What: "handler"},
	},
}
