package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var ninja = &fw.Framework{
	Name:      "Django Ninja",
	Languages: python,
	APIs: []fw.API{{Modules: "ninja", Types: "NinjaAPI Router", Rules: []fw.Rule{
		{Names: "NinjaAPI Router", Role: fw.Makes},
		{Names: "add_router", Trait: fw.OnlyRouters, Path: "0 prefix", Target: "1 router"},
		{Names: fw.LowerVerbs, On: fw.OnDeclaration, Path: "0 path", Method: fw.Named},
		{Names: "api_operation", On: fw.OnDeclaration, Methods: "0 methods", Path: "1 path"},
	}}},
}
