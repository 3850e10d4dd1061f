package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var express = &fw.Framework{
	Name:      "Express",
	Languages: scripts,
	Flows:     expressFlows,
	APIs: []fw.API{{Modules: "express express-promise-router express-serve-static-core", Types: "() Express Application Router IRouter IRoute", Roots: "Express Application", Presumed: "express.Application", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "express express-promise-router Router", Via: fw.Direct, Role: fw.Makes},
		{Names: "route", Role: fw.Derives, Path: "0"},
		{Names: "use", Role: fw.Installs, Trait: fw.OptionalPath | fw.InOrder | fw.MayAnswer, Path: "0", Target: "0+"},
		{Names: "param", Role: fw.Installs, Trait: fw.ByParameter, Path: "0", Target: "last"},
		{Names: verbs, Trait: fw.OptionalPath, Method: fw.Named, Path: "0", Target: "last"},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "express", Via: "Response", Names: "sendFile download"}},
}
