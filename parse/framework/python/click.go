package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var click = &fw.Framework{
	Name:      "Click",
	Languages: python,
	APIs: []fw.API{{Modules: "click rich_click asyncclick", Rules: []fw.Rule{
		{Names: "command group", On: fw.OnFunction, Role: fw.Serves, Class: fw.Command, What: "command", Path: "0 name"},
	}}},
}
