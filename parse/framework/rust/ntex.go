package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var ntex = &fw.Framework{
	Name:      "ntex",
	Unnamed:   true,
	Languages: rust,
	Prelude:   "-- ntex.rs --\npub mod web { pub mod types {\n" + wrappers("State Json Form Path Query") + "} }\n",
	APIs:      []fw.API{asyncMain("ntex")},
}
