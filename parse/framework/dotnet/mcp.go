package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mcp = &fw.Framework{
	Name:      "MCP",
	Languages: csharp,
	APIs: []fw.API{{Modules: "ModelContextProtocol", Rules: []fw.Rule{
		{Names: "McpServerToolAttribute", On: fw.OnFunction, Role: fw.Serves, What: "tool"},
	}}},
}
