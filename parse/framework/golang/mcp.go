package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mcp = &fw.Framework{
	Name:      "MCP",
	Languages: golang,
	APIs: []fw.API{{Modules: "github.com/mark3labs/mcp-go github.com/modelcontextprotocol/go-sdk", Rules: []fw.Rule{
		{Names: "AddTool", Role: fw.Serves, What: "tool", Target: "last"},
		{Names: "AddResource AddResourceTemplate AddPrompt", Role: fw.Serves, What: "resource or prompt", Target: "last"},
	}}},
}
