package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var hapi = &fw.Framework{
	Name:      "hapi",
	Languages: scripts,
	Flows:     hapiFlows,
	APIs: []fw.API{{Modules: "@hapi/hapi hapi", Types: "server Server", Roots: "Server", Presumed: "@hapi/hapi.Server", Rules: []fw.Rule{
		{Names: "route", Trait: fw.PerItem, Methods: "0.method", Path: "0.path", Target: "0.handler 0.options.handler 0.config.handler"},
	}}},
}
