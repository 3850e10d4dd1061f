package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var aiohttp = &fw.Framework{
	Name:      "aiohttp",
	Languages: python,
	Flows:     aiohttpFlows,
	APIs: []fw.API{{Modules: "aiohttp.web", Presumed: "aiohttp.web.Application", Rules: []fw.Rule{
		{Names: "Application RouteTableDef", Role: fw.Makes},
		{Names: "add_routes", Trait: fw.OnlyRouters, Target: "0"},
		{Names: "add_subapp", Trait: fw.OnlyRouters, Path: "0", Target: "1"},
		{Names: fw.LowerVerbs + " view", Via: "RouteTableDef", On: fw.OnDeclaration, Path: "0", Method: fw.Named},
		{Names: "route", Via: "RouteTableDef", On: fw.OnDeclaration, Methods: "0", Path: "1"},
		{Names: fw.LowerVerbs + " view", Via: fw.Direct, Role: fw.Makes, Path: "0", Target: "1", Method: fw.Named},
		{Names: "route", Via: fw.Direct, Role: fw.Makes, Methods: "0", Path: "1", Target: "2"},
		{Names: "add_get add_post add_put add_patch add_delete add_head add_options add_view", Path: "0", Target: "1", Method: fw.Named},
		{Names: "add_route", Methods: "0", Path: "1", Target: "2"},
	}}},
	Views: fw.Views{Members: viewMethods},
	Sinks: []fw.Sink{{Class: fw.Connects, Modules: "aiohttp", Via: ". ClientSession", Names: fw.LowerVerbs + " request"}},
	Clients: []fw.Client{{Modules: "aiohttp", Types: "ClientSession", Based: true, Calls: []fw.ClientCall{
		{Names: "ClientSession", Via: fw.Direct, Errand: fw.Creates, URL: "0 base_url"},
		{Names: fw.LowerVerbs, Via: ". ClientSession", URL: "0 url", Method: fw.Named},
		{Names: "request", Via: ". ClientSession", URL: "1 url", Methods: "0 method"},
	}}},
}
