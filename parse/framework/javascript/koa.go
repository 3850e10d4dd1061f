package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var koa = &fw.Framework{
	Name:      "Koa",
	Languages: scripts,
	Flows:     koaFlows,
	APIs: []fw.API{{Modules: "koa koa-router @koa/router", Types: "() koa koa-router router Router", Presumed: "@koa/router.Router", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "koa koa-router router Router", Via: fw.Direct, Role: fw.Makes, Path: "0.prefix"},
		{Names: "prefix", Role: fw.Narrows, Path: "0"},
		{Names: "use", Role: fw.Installs, Trait: fw.OptionalPath | fw.InOrder, Path: "0", Target: "0+"},
		{Names: verbs, Method: fw.Named, Path: "0", Target: "last"},
	}}},
}
