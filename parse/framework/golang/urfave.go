package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var urfaveCLI = &fw.Framework{
	Name:      "urfave/cli",
	Languages: golang,
	APIs: []fw.API{{Modules: "github.com/urfave/cli", Rules: []fw.Rule{
		{Names: "Command App", Via: fw.Direct, Role: fw.Serves, Class: fw.Command, What: "command", Path: "Name", Target: "Action"},
	}}},
}
