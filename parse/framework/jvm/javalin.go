package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var javalin = &fw.Framework{
	Name:      "Javalin",
	Languages: both,
	Flows:     javalinFlows,
	APIs: []fw.API{{Modules: "io.javalin", Types: "Javalin create", Roots: "Javalin", Rules: []fw.Rule{
		{Names: fw.LowerVerbs, Path: "0", Target: "1", Method: fw.Named},
	}}},
	Views: fw.Views{Members: "handle=ANY"},
}
