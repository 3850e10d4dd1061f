package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var rocket = &fw.Framework{
	Name:      "Rocket",
	Languages: rust,
	Flows:     rocketFlows,
	Prelude:   "-- rocket.rs --\n" + wrappers("State") + "pub mod form {\n" + wrappers("Form") + "}\npub mod serde { pub mod json {\n" + wrappers("Json") + "} }\n",
	APIs: []fw.API{{Modules: "rocket", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: fw.LowerVerbs, On: fw.OnFunction, Role: fw.Annotates, Method: fw.Named, Path: "0"},
		{Names: "main launch", On: fw.OnFunction, Role: fw.Serves, Class: fw.Server, What: "main"},
		{Names: "mount", Trait: fw.OnlyRouters, Path: "0", Target: "1"},
	}}},
}
