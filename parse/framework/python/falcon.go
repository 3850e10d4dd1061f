package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var falcon = &fw.Framework{
	Name:      "Falcon",
	Languages: python,
	APIs: []fw.API{{Modules: "falcon", Types: "App API", Roots: "App API", Rules: []fw.Rule{
		{Names: "App API", Role: fw.Makes},
		{Names: "add_route", Path: "0 uri_template", Target: "1 resource"},
	}}},
	Views: fw.Views{Members: "on_get=GET on_post=POST on_put=PUT on_patch=PATCH on_delete=DELETE"},
}
