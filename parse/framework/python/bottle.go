package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var bottle = &fw.Framework{
	Name:      "Bottle",
	Languages: python,
	Flows:     bottleFlows,
	APIs: []fw.API{{Modules: "bottle", Types: "Bottle default_app", Presumed: "bottle.Bottle", Rules: []fw.Rule{
		{Names: "Bottle", Role: fw.Makes},
		{Names: "route", Path: "0 path", Methods: "1 method", Method: "GET", Target: "2 callback"},
		{Names: "get post put patch delete", Path: "0 path", Methods: "1 method", Method: fw.Named, Target: "callback"},
		{Names: "mount", Trait: fw.OnlyRouters, Path: "0 prefix", Target: "1 app"},
		{Names: "merge", Trait: fw.OnlyRouters, Target: "0 routes"},
		{Names: "hook add_hook error", Role: fw.Installs, Target: "1 func callback"},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "bottle", Via: fw.Direct, Names: "static_file"}},
}
