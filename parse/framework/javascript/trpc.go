package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var trpc = &fw.Framework{
	Name:      "tRPC",
	Languages: scripts,
	Flows:     trpcFlows,
	APIs: []fw.API{{Modules: "@trpc/server", Rules: []fw.Rule{
		{Names: "query mutation subscription", Role: fw.Serves, What: "procedure", Target: "0"},
	}}},
}
