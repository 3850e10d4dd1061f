package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// callables are what runs when a class, or an instance of it, is called.
const callables = fw.Constructor + " __call__"

var fastAPI = &fw.Framework{
	Name:      "FastAPI",
	Languages: python,
	APIs: []fw.API{{Modules: "fastapi", Types: "FastAPI APIRouter", Roots: "FastAPI", Rules: []fw.Rule{
		{Names: "FastAPI APIRouter", Role: fw.Makes, Path: "prefix", Around: "dependencies", Members: callables},
		{Names: "include_router", Trait: fw.OnlyRouters, Path: "prefix", Target: "0 router", Around: "dependencies", Members: callables},
		{Names: "mount", Trait: fw.OnlyRouters, Path: "0 path", Target: "1 app"},
		{Names: fw.LowerVerbs, On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "name", Path: "0 path", Method: fw.Named, Around: "dependencies", Members: callables},
		{Names: "api_route route websocket websocket_route", On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "name", Path: "0 path", Methods: "methods", Method: "GET", Around: "dependencies", Members: callables},
		{Names: "add_api_route add_route add_api_websocket_route add_websocket_route", Trait: fw.SelfNamed, Label: "name", Path: "0 path", Target: "1 endpoint route", Methods: "methods", Method: "GET"},
		{Names: "middleware exception_handler", On: fw.OnDeclaration, Role: fw.Installs},
		{Names: "add_middleware", Role: fw.Installs, Target: "0 middleware_class", Around: "dispatch 0 middleware_class", Members: "dispatch __call__"},
		{Names: "add_exception_handler", Role: fw.Installs, Target: "1 handler"},
		{Names: "Depends Security", Role: fw.Injects, Target: "0 dependency", Members: callables},
	}}},
	Middlewares: []fw.Middlewares{{Modules: "pydantic", Wraps: []fw.Wrap{
		{Names: "field_validator model_validator validator root_validator", On: fw.OnFunction, Reach: fw.Takers, Target: fw.Subject},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "fastapi", Names: "FileResponse"}},
}
