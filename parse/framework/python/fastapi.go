package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var fastAPI = &fw.Framework{
	Name:      "FastAPI",
	Languages: python,
	APIs: []fw.API{{Modules: "fastapi", Types: "FastAPI APIRouter", Roots: "FastAPI", Rules: []fw.Rule{
		{Names: "FastAPI APIRouter", Role: fw.Makes, Path: "prefix"},
		{Names: "include_router", Trait: fw.OnlyRouters, Path: "prefix", Target: "0 router"},
		{Names: "mount", Trait: fw.OnlyRouters, Path: "0 path", Target: "1 app"},
		{Names: fw.LowerVerbs, On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "name", Path: "0 path", Method: fw.Named},
		{Names: "api_route route websocket websocket_route", On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "name", Path: "0 path", Methods: "methods", Method: "GET"},
		{Names: "add_api_route add_route add_api_websocket_route add_websocket_route", Trait: fw.SelfNamed, Label: "name", Path: "0 path", Target: "1 endpoint route", Methods: "methods", Method: "GET"},
		{Names: "middleware exception_handler", On: fw.OnDeclaration, Role: fw.Installs},
		{Names: "Depends Security", Role: fw.Injects, Target: "0 dependency"},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "fastapi", Names: "FileResponse"}},
}
