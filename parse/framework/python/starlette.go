package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var starlette = &fw.Framework{
	Name:      "Starlette",
	Languages: python,
	Flows:     starletteFlows,
	APIs: []fw.API{{Modules: "starlette", Types: "Starlette Router", Presumed: "starlette.applications.Starlette", Rules: []fw.Rule{
		{Names: "Starlette Router", Role: fw.Makes, Trait: fw.OnlyRouters, Target: "routes 0", Around: "middleware exception_handlers", Members: asgiMiddleware},
		{Names: "Mount", Role: fw.Makes, Trait: fw.OnlyRouters, Path: "0 path", Target: "routes app 1"},
		{Names: "Route WebSocketRoute", Role: fw.Makes, Path: "0 path", Target: "1 endpoint", Methods: "methods", Method: "GET"},
		{Names: "add_middleware", Role: fw.Installs, Target: "0 middleware_class", Around: "dispatch 0 middleware_class", Members: asgiMiddleware},
		{Names: "Middleware", Via: "middleware", Role: fw.Injects},
		{Names: "mount", Trait: fw.OnlyRouters, Path: "0 path", Target: "1 app"},
		{Names: "route websocket_route", On: fw.OnDeclaration, Path: "0 path", Methods: "methods", Method: "GET"},
		{Names: "add_route add_websocket_route", Path: "0 path", Target: "1 route", Methods: "methods", Method: "GET"},
	}}},
	Views: fw.Views{Members: viewMethods, Hooks: "dispatch"},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "starlette", Names: "FileResponse"}},
}
