package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var ntex = &fw.Framework{
	Name:      "ntex",
	Unnamed:   true,
	Languages: rust,
	APIs:      []fw.API{asyncMain("ntex")},
}
