package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mcp = &fw.Framework{
	Name:      "MCP",
	Languages: rust,
	APIs: []fw.API{{Modules: "rmcp", Rules: []fw.Rule{
		{Names: "tool", On: fw.OnFunction, Role: fw.Serves, What: "tool"},
	}}},
}
