package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var httpRouter = &fw.Framework{
	Name:      "httprouter",
	Languages: golang,
	Flows:     httpRouterFlows,
	APIs: []fw.API{{Modules: "github.com/julienschmidt/httprouter", Types: "New Router", KeepsPaths: true, Rules: []fw.Rule{
		{Names: "New", Via: fw.Direct, Role: fw.Makes},
		{Names: fw.UpperVerbs, Method: fw.Named, Path: "0", Target: "1"},
		{Names: "Handle Handler HandlerFunc", Methods: "0", Path: "1", Target: "2"},
	}}},
}
