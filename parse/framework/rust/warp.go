package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var warp = &fw.Framework{
	Name:      "warp",
	Languages: rust,
	APIs: []fw.API{{Modules: "warp", Rules: []fw.Rule{
		{Names: "and_then then map", Via: "and path get post put patch delete any", Role: fw.Serves, What: "handler", Target: "0"},
	}}},
}
