package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var netHTTP = &fw.Framework{
	Name:      "net/http",
	Languages: golang,
	Flows:     netHTTPFlows,
	APIs: []fw.API{{Modules: "net/http", Types: "ServeMux NewServeMux DefaultServeMux Handler", Roots: "DefaultServeMux", KeepsPaths: true, Rules: []fw.Rule{
		{Names: "NewServeMux", Role: fw.Makes},
		{Names: "Handle HandleFunc", Trait: fw.MethodInPath | fw.FullPaths, Path: "0", Target: "1"},
		{Names: "StripPrefix", Via: fw.Direct, Role: fw.Makes, Path: "0", Target: "1", Trait: fw.OnlyRouters | fw.Strips},
		{Names: "ListenAndServe ListenAndServeTLS", Via: fw.Direct, Role: fw.Runs, Target: "last"},
		{Names: "Serve ServeTLS", Via: fw.Direct, Role: fw.Runs, Target: "1"},
		{Names: "Server", Via: fw.Direct, Role: fw.Runs, Target: "Handler"},
	}}},
	Declarations: []fw.Declaration{
		{What: "handler", Names: "ServeHTTP", Parameters: "*ResponseWriter *Request", UnlessUsed: true},
	},
	Views:               fw.Views{Members: "ServeHTTP=ANY"},
	SlashMatchesSubtree: true,
	Sinks: []fw.Sink{
		{Class: fw.TouchesFile, Modules: "net/http", Via: fw.Direct, Names: "ServeFile"},
		{Class: fw.Connects, Modules: "net/http", Via: ". Client DefaultClient Transport RoundTripper", Names: "Get Head Post PostForm Do RoundTrip"},
	},
	Clients: []fw.Client{{Modules: "net/http", Calls: []fw.ClientCall{
		{Names: "Get Head Post PostForm", Via: ". Client DefaultClient", URL: "0", Method: fw.Named},
		{Names: "NewRequest", Via: fw.Direct, URL: "1", Methods: "0", SentBy: submitters},
		{Names: "NewRequestWithContext", Via: fw.Direct, URL: "2", Methods: "1", SentBy: submitters},
	}}},
	Reflection: fw.Reflection{
		Hooks: httpHooks,
	},
}
