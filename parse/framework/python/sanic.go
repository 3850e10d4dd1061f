package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var sanic = &fw.Framework{
	Name:      "Sanic",
	Languages: python,
	Flows:     sanicFlows,
	APIs: []fw.API{{Modules: "sanic", Types: "Sanic Blueprint get_app", Presumed: "sanic.Sanic", Rules: []fw.Rule{
		{Names: "Sanic", Role: fw.Makes},
		{Names: "Blueprint", Role: fw.Makes, Path: "url_prefix 1"},
		{Names: "group", Via: "Blueprint", Role: fw.Makes, Trait: fw.OnlyRouters, Path: "url_prefix", Target: "0+"},
		{Names: "blueprint", Trait: fw.OnlyRouters | fw.OverridesPath, Path: "url_prefix", Target: "0"},
		{Names: "route websocket", On: fw.OnDeclaration, Path: "0 uri", Methods: "methods 1", Method: "GET"},
		{Names: fw.LowerVerbs, On: fw.OnDeclaration, Path: "0 uri", Method: fw.Named},
		{Names: "add_route", Target: "0 handler", Path: "1 uri", Methods: "methods 2", Method: "GET"},
	}}},
	Views: fw.Views{Members: viewMethods},
}
