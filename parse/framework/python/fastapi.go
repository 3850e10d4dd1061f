package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// callables are what runs when a class, or an instance of it, is called.
const callables = fw.Constructor + " __call__"

// asgiMiddleware are what runs for a class of middleware.
const asgiMiddleware fw.Words = "dispatch __call__"

var fastAPI = &fw.Framework{
	Name:      "FastAPI",
	Languages: python,
	Flows:     fastAPIFlows,
	Macros:    fw.Words("Depends Security").Are(ir.MacroRule{Supply: ir.Demands}),
	Wirings:   []fw.Wiring{{Via: fw.Job, Channel: "background task", Modules: "fastapi starlette", Asks: []fw.End{{Names: "add_task BackgroundTask", On: fw.InCall, Target: "0 func"}}}},
	APIs: []fw.API{{Modules: "fastapi", Types: "FastAPI APIRouter", Roots: "FastAPI", Presumed: "fastapi.FastAPI", Rules: []fw.Rule{
		{Names: "FastAPI APIRouter", Role: fw.Makes, Path: "prefix", Around: "dependencies", Members: callables},
		{Names: "FastAPI APIRouter", Role: fw.Makes, Trait: fw.Also, Around: "middleware route_class exception_handlers", Members: asgiMiddleware + " get_route_handler"},
		{Names: "include_router", Trait: fw.OnlyRouters, Path: "prefix", Target: "0 router", Around: "dependencies", Members: callables},
		{Names: "mount", Trait: fw.OnlyRouters, Path: "0 path", Target: "1 app"},
		{Names: fw.LowerVerbs, On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "name", Path: "0 path", Method: fw.Named, Model: "response_model", Around: "dependencies", Members: callables},
		{Names: "api_route route websocket websocket_route", On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "name", Path: "0 path", Methods: "methods", Method: "GET", Model: "response_model", Around: "dependencies", Members: callables},
		{Names: "add_api_route add_route add_api_websocket_route add_websocket_route", Trait: fw.SelfNamed, Label: "name", Path: "0 path", Target: "1 endpoint route", Methods: "methods", Method: "GET", Model: "response_model"},
		{Names: "middleware exception_handler", On: fw.OnDeclaration, Role: fw.Installs},
		{Names: "add_middleware", Role: fw.Installs, Target: "0 middleware_class", Around: "dispatch 0 middleware_class", Members: asgiMiddleware},
		{Names: "add_exception_handler", Role: fw.Installs, Target: "1 handler"},
		{Names: "Depends Security", Role: fw.Injects, Target: "0 dependency", Members: callables},
		{Names: "Middleware", Via: "middleware", Role: fw.Injects},
	}}, {Modules: "pydantic", Rules: []fw.Rule{
		{Names: "AfterValidator BeforeValidator PlainValidator WrapValidator", Role: fw.Injects, Target: "0 func"},
	}}},
	Middlewares: []fw.Middlewares{{Modules: "pydantic", Wraps: []fw.Wrap{
		{Names: "field_validator model_validator validator root_validator", On: fw.OnFunction, Reach: fw.Takers, Target: fw.Subject},
		{Names: "field_serializer model_serializer computed_field", On: fw.OnFunction, Reach: fw.Takers, Target: fw.Subject, Sometimes: true},
		{Bases: "BaseModel RootModel SQLModel", Reach: fw.Takers, Members: "model_post_init"},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "fastapi", Names: "FileResponse"}},
}
