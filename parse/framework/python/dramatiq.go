package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var dramatiq = &fw.Framework{
	Name:      "Dramatiq",
	Languages: python,
	APIs: []fw.API{{Modules: "dramatiq", Rules: []fw.Rule{
		{Names: "actor", On: fw.OnFunction, Role: fw.Serves, Class: fw.Consumer, What: "actor"},
	}}},
}
