package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var webFlux = &fw.Framework{
	Name:      "Spring WebFlux",
	Languages: both,
	Flows:     webFluxFlows,
	APIs: []fw.API{{Modules: "org.springframework.web.reactive.function.server org.springframework.web.servlet.function", Rules: []fw.Rule{
		{Names: fw.UpperVerbs, Via: "RequestPredicates", Role: fw.Makes, Path: "0", Method: fw.Named},
		{Names: "route", Via: "RouterFunctions", Role: fw.Makes, Through: "0", Target: "1"},
		{Names: "andRoute", Through: "0", Target: "1"},
		{Names: fw.UpperVerbs, Trait: fw.OptionalPath, Path: "0", Target: "last", Method: fw.Named},
	}}},
	Views: fw.Views{Members: "handle=ANY"},
}
