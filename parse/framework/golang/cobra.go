package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var cobra = &fw.Framework{
	Name:      "Cobra",
	Languages: golang,
	APIs: []fw.API{{Modules: "github.com/spf13/cobra", Rules: []fw.Rule{
		{Names: "Command", Via: fw.Direct, Role: fw.Serves, Class: fw.Command, What: "command", Path: "Use", Target: "RunE Run"},
	}}},
}
