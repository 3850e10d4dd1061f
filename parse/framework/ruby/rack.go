package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var rack = &fw.Framework{
	Name:      "Rack",
	Languages: ruby,
	APIs: []fw.API{{Rules: []fw.Rule{
		{Names: "rack_application", On: fw.OnFunction, Role: fw.Serves, What: "application"},
	}}},
}
