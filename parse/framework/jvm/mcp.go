package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mcp = &fw.Framework{
	Name:      "MCP",
	Languages: both,
	APIs: []fw.API{{Modules: "org.springframework.ai org.springaicommunity.mcp", Rules: []fw.Rule{
		{Names: "Tool McpTool", On: fw.OnFunction, Role: fw.Serves, What: "tool"},
	}}},
}
