package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var hono = &fw.Framework{
	Name:      "Hono",
	Languages: scripts,
	Flows:     honoFlows,
	APIs: []fw.API{{Modules: "hono @hono/zod-openapi", Types: "Hono OpenAPIHono createApp", Presumed: "hono.Hono", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "Hono OpenAPIHono createApp", Role: fw.Makes},
		{Names: "createRoute", Role: fw.Makes, Methods: "0.method", Path: "0.path"},
		{Names: "basePath", Role: fw.Derives, Path: "0"},
		{Names: "route", Trait: fw.OnlyRouters, Path: "0", Target: "1"},
		{Names: "use", Role: fw.Installs, Trait: fw.OptionalPath | fw.InOrder, Path: "0", Target: "0+"},
		{Names: "on", Methods: "0", Path: "1", Target: "last"},
		{Names: "openapi", Through: "0", Target: "1"},
		{Names: verbs, Trait: fw.OptionalPath | fw.RepeatsPath, Method: fw.Named, Path: "0", Target: "last"},
	}}},
}
