package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var lambda = &fw.Framework{
	Name:      "Lambda",
	Languages: python,
	Flows:     lambdaFlows,
	Declarations: []fw.Declaration{
		{What: "handler", Names: "lambda_handler"},
	},
}
