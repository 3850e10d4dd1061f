package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const slimRouters fw.Words = "App create createFromContainer group RouteCollectorProxy RouteCollectorProxyInterface"

var slim = &fw.Framework{
	Name:      "Slim",
	Languages: php,
	Flows:     slimFlows,
	APIs: []fw.API{{Modules: "Slim", Types: slimRouters, Presumed: "Slim\\App", Rules: []fw.Rule{
		{Names: "App", Role: fw.Makes},
		{Names: "create createFromContainer", Via: "AppFactory", Role: fw.Makes},
		{Names: "group", Role: fw.Derives, Trait: fw.Lends, Path: "0"},
		{Names: verbs, Via: slimRouters, Path: "0", Target: "1", Method: fw.Named},
		{Names: "map", Via: slimRouters, Methods: "0", Path: "1", Target: "2"},
	}}},
	Views: fw.Views{Members: "handle=ANY"},
}
