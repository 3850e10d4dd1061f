package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var typer = &fw.Framework{
	Name:      "Typer",
	Languages: python,
	APIs: []fw.API{{Modules: "typer", Rules: []fw.Rule{
		{Names: "command callback", On: fw.OnFunction, Role: fw.Serves, Class: fw.Command, What: "command", Path: "0 name"},
		{Names: "run", Via: fw.Direct, Role: fw.Serves, Class: fw.Command, What: "command", Target: "0"},
	}}},
}
