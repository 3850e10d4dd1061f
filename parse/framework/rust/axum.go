package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var axum = &fw.Framework{
	Name:      "axum",
	Languages: rust,
	Flows:     axumFlows,
	Prelude:   "-- axum.rs --\n" + wrappers("Json Extension Form") + "pub mod extract {\npub use super::{Extension, Form, Json};\n" + wrappers("State Path Query") + "}\n",
	APIs: []fw.API{
		{Modules: "axum aide::axum", Style: fw.Trimmed, Rules: []fw.Rule{
			{Names: "new default", Via: "Router ApiRouter MethodRouter", Role: fw.Makes},
			{Names: fw.LowerVerbs + " any", Via: "routing method_routing", Role: fw.Makes, Method: fw.Named, Target: "0"},
			{Names: "on", Via: "routing method_routing", Role: fw.Makes, Methods: "0", Target: "1"},
		}},
		{Modules: "axum aide::axum", Types: "Router ApiRouter MethodRouter any " + fw.LowerVerbs, Style: fw.Trimmed, Rules: []fw.Rule{
			{Names: fw.LowerVerbs, Method: fw.Named, Target: "0"},
			{Names: "route api_route nest nest_service", Trait: fw.OnlyRouters, Path: "0", Target: "1"},
			{Names: "merge", Trait: fw.OnlyRouters, Target: "0"},
			{Names: "fallback", Trait: fw.Subtree, Target: "0"},
			{Names: "layer route_layer", Role: fw.Installs, Target: "0"},
		}},
	},
}
