package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var lambda = &fw.Framework{
	Name:      "Lambda",
	Languages: rust,
	APIs: []fw.API{{Modules: "lambda_runtime lambda_http", Rules: []fw.Rule{
		{Names: "service_fn handler_fn", Role: fw.Serves, What: "handler", Target: "0"},
	}}},
}
