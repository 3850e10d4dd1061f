package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var anchor = &fw.Framework{
	Name:      "Anchor",
	Languages: rust,
	APIs: []fw.API{{Modules: "anchor_lang", Rules: []fw.Rule{
		{Names: "program", On: fw.OnClass, Role: fw.Serves, What: "instruction"},
	}}},
}
