package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var echo = &fw.Framework{
	Name:      "echo",
	Languages: golang,
	Flows:     echoFlows,
	APIs: []fw.API{{Modules: "github.com/labstack/echo", Types: "New Echo Group", Roots: "Echo", KeepsPaths: true, Rules: []fw.Rule{
		{Names: "New", Via: fw.Direct, Role: fw.Makes},
		{Names: "Group", Role: fw.Derives, Path: "0"},
		{Names: "Use Pre", Role: fw.Installs, Target: "0+"},
		{Names: fw.UpperVerbs + " Any", Method: fw.Named, Path: "0", Target: "1"},
		{Names: "Add Match", Methods: "0", Path: "1", Target: "2"},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "github.com/labstack/echo", Via: "Context", Names: "File Attachment"}},
}
