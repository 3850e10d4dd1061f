package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var tornado = &fw.Framework{
	Name:      "Tornado",
	Languages: python,
	Flows:     tornadoFlows,
	APIs: []fw.API{{Modules: "tornado.web", Style: fw.Concatenated, Rules: []fw.Rule{
		{Names: "Application", Trait: fw.KeyedByPath, Target: "0 handlers"},
		{Names: "add_handlers", Trait: fw.KeyedByPath, Target: "1"},
		{Names: "url URLSpec", Path: "0", Target: "1"},
	}}},
	Views: fw.Views{Members: viewMethods, Hooks: "prepare get_* check_*"},
}
