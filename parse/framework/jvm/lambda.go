package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var lambda = &fw.Framework{
	Name:      "Lambda",
	Languages: both,
	Declarations: []fw.Declaration{
		{What: "handler", Names: "handleRequest", Bases: "RequestHandler RequestStreamHandler", Imports: "com.amazonaws.services.lambda"},
	},
}
