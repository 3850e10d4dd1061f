package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var gin = &fw.Framework{
	Name:      "gin",
	Languages: golang,
	Flows:     ginFlows,
	APIs: []fw.API{{Modules: "github.com/gin-gonic/gin", Types: "New Default Engine RouterGroup IRouter IRoutes", Roots: "Engine", KeepsPaths: true, Rules: []fw.Rule{
		{Names: "New Default", Via: fw.Direct, Role: fw.Makes},
		{Names: "Group", Role: fw.Derives, Path: "0"},
		{Names: "Use", Role: fw.Installs, Trait: fw.InOrder, Target: "0+"},
		{Names: fw.UpperVerbs + " Any", Method: fw.Named, Path: "0", Target: "last"},
		{Names: "Handle Match", Methods: "0", Path: "1", Target: "last"},
		{Names: "NoRoute", Trait: fw.Subtree, Target: "last"},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "github.com/gin-gonic/gin", Via: "Context", Names: "File FileAttachment SaveUploadedFile"}},
}
