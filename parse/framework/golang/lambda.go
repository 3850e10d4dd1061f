package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var lambda = &fw.Framework{
	Name:      "Lambda",
	Languages: golang,
	APIs: []fw.API{{Modules: "github.com/aws/aws-lambda-go/lambda", Rules: []fw.Rule{
		{Names: "Start StartWithOptions StartHandlerFunc", Role: fw.Serves, What: "handler", Target: "0"},
	}}},
}
