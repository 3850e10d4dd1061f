package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var actix = &fw.Framework{
	Name:      "actix-web",
	Languages: rust,
	Flows:     actixFlows,
	Prelude:   "-- actix_web.rs --\npub mod web {\n" + wrappers("Data ThinData ReqData Json Form Path Query") + "}\n",
	APIs: []fw.API{
		{Modules: "actix_web actix_web_codegen", Rules: []fw.Rule{
			{Names: fw.LowerVerbs, On: fw.OnFunction, Role: fw.Annotates, Method: fw.Named, Path: "0"},
			{Names: "route", On: fw.OnFunction, Role: fw.Annotates, Methods: "method", Path: "0"},
			{Names: "main", On: fw.OnFunction, Role: fw.Serves, Class: fw.Server, What: "main"},
			{Names: "new", Via: "App Route", Role: fw.Makes},
			{Names: "new", Via: "Scope Resource", Role: fw.Makes, Path: "0"},
			{Names: "scope resource", Via: "web", Role: fw.Makes, Path: "0"},
			{Names: fw.LowerVerbs + " route", Via: "web", On: fw.InCall, Role: fw.Makes, Method: fw.Named},
			{Names: "method", Via: "web", Role: fw.Makes, Methods: "0"},
			{Names: "to", Via: "web", Role: fw.Makes, Target: "0"},
		}},
		{Modules: "actix_web", Types: "App Scope ServiceConfig Resource Route scope resource route method " + fw.LowerVerbs, Rules: []fw.Rule{
			{Names: "service", Trait: fw.OnlyRouters, Target: "0"},
			{Names: "route", Trait: fw.OnlyRouters | fw.OptionalPath, Path: "0", Target: "last"},
			{Names: "configure", Trait: fw.Lends | fw.OnlyRouters},
			{Names: "method", Role: fw.Narrows, Methods: "0"},
			{Names: "to " + fw.LowerVerbs, Method: fw.Named, Target: "0"},
			{Names: "wrap wrap_fn", Role: fw.Installs, Target: "0"},
		}},
	},
	Sinks: []fw.Sink{
		{Class: fw.TouchesFile, Modules: "actix_files", Via: "NamedFile", Names: "open open_async"},
		{Class: fw.Connects, Modules: "awc", Via: "Client new", Names: fw.LowerVerbs + " request"},
	},
}
