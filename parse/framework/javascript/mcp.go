package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mcp = &fw.Framework{
	Name:      "MCP",
	Languages: scripts,
	Flows:     mcpFlows,
	APIs: []fw.API{{Modules: "@modelcontextprotocol/sdk @modelcontextprotocol/server", Rules: []fw.Rule{
		{Names: "tool registerTool", Role: fw.Serves, What: "tool", Path: "0", Target: "last"},
		{Names: "resource registerResource prompt registerPrompt setRequestHandler", Role: fw.Serves, What: "request handler", Path: "0", Target: "last"},
	}}},
}
