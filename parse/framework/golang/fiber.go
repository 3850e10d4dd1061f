package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var fiber = &fw.Framework{
	Name:      "fiber",
	Languages: golang,
	Flows:     fiberFlows,
	APIs: []fw.API{{Modules: "github.com/gofiber/fiber", Types: "New App Router Group", Roots: "App", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "New", Via: fw.Direct, Role: fw.Makes},
		{Names: "Group", Role: fw.Derives, Path: "0"},
		{Names: "Route", Role: fw.Derives, Trait: fw.Lends, Path: "0"},
		{Names: "Use Mount", Role: fw.Installs, Trait: fw.OptionalPath, Path: "0", Target: "0+"},
		{Names: fw.TitleVerbs + " All", Method: fw.Named, Path: "0", Target: "last"},
		{Names: "Add", Methods: "0", Path: "1", Target: "last"},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "github.com/gofiber/fiber", Via: "Ctx", Names: "Attachment SendFile SaveFile"}},
}
