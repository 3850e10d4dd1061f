package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var nuxt = &fw.Framework{
	Name:      "Nuxt",
	Languages: scripts,
	Exports: []fw.Export{
		{Names: "default", Under: "server/api server/routes", OnlyFunctions: true, Route: fileRoute},
	},
	Clients: []fw.Client{{Calls: []fw.ClientCall{fetch("$fetch useFetch")}}},
}
