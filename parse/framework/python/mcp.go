package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var mcp = &fw.Framework{
	Name:      "MCP",
	Languages: python,
	Flows:     &flow.Rules{Supplied: "Context"},
	APIs: []fw.API{{Modules: "mcp.server fastmcp", Rules: []fw.Rule{
		{Names: "tool call_tool", On: fw.OnFunction, Role: fw.Serves, What: "tool"},
		{Names: "resource read_resource prompt get_prompt", On: fw.OnFunction, Role: fw.Serves, What: "resource or prompt"},
	}}},
}
