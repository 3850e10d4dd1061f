package dotnet

import (
	"cmp"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// template is where an attribute has its path.
const template fw.Slot = "0 template Route"

// filterMethods are what runs for a filter.
const filterMethods fw.Words = "OnAction* OnAuthorization* OnResource* OnResult* OnException*"

var aspNet = &fw.Framework{
	Name:      "ASP.NET",
	Languages: csharp,
	Flows:     aspNetFlows,
	Prelude: `
-- Microsoft.AspNetCore.Mvc.cs --
class HttpGetAttribute {} class HttpPostAttribute {} class HttpPutAttribute {} class HttpPatchAttribute {} class HttpDeleteAttribute {} class HttpHeadAttribute {} class HttpOptionsAttribute {}
class RouteAttribute {} class RoutePrefixAttribute {} class AcceptVerbsAttribute {} class AreaAttribute {} class ActionNameAttribute {} class ApiControllerAttribute {} class NonActionAttribute {} class NonControllerAttribute {}
-- Microsoft.AspNetCore.Builder.cs --
interface IApplicationBuilder { IServiceProvider ApplicationServices; IApplicationBuilder UseEndpoints(Action<IEndpointRouteBuilder> f); }
interface IEndpointRouteBuilder {
  object MapGet(string pattern, object handler); object MapPost(string pattern, object handler); object MapPut(string pattern, object handler); object MapPatch(string pattern, object handler); object MapDelete(string pattern, object handler); object Map(string pattern, object handler);
  object MapMethods(string pattern, object httpMethods, object handler); RouteGroupBuilder MapGroup(string prefix); IEndpointRouteBuilder NewVersionedApi(params object[] a);
}
class RouteGroupBuilder : IEndpointRouteBuilder {
  public RouteGroupBuilder RequireAuthorization(params object[] a); public RouteGroupBuilder AllowAnonymous(params object[] a); public RouteGroupBuilder RequireCors(params object[] a); public RouteGroupBuilder RequireRateLimiting(params object[] a); public RouteGroupBuilder AddEndpointFilter(params object[] a); public RouteGroupBuilder DisableAntiforgery(params object[] a);
  public RouteGroupBuilder WithTags(params object[] a); public RouteGroupBuilder WithName(params object[] a); public RouteGroupBuilder WithGroupName(params object[] a); public RouteGroupBuilder WithMetadata(params object[] a); public RouteGroupBuilder WithOpenApi(params object[] a); public RouteGroupBuilder HasApiVersion(params object[] a);
}
class WebApplication : IApplicationBuilder, IEndpointRouteBuilder { public IServiceProvider Services; public static WebApplicationBuilder CreateBuilder(params object[] a); public static WebApplicationBuilder CreateSlimBuilder(params object[] a); public static WebApplication Create(params object[] a); }
class WebApplicationBuilder { public IServiceCollection Services; public WebApplication Build(); }
`,
	APIs: []fw.API{{
		Modules: "Microsoft.AspNetCore.Builder", Style: fw.Trimmed,
		Types: "WebApplication IEndpointRouteBuilder RouteGroupBuilder", Roots: "WebApplication IEndpointRouteBuilder",
		Rules: []fw.Rule{
			{Names: "MapGet MapPost MapPut MapPatch MapDelete", Method: fw.Named, Path: "0 pattern", Target: "1 handler"},
			{Names: "MapMethods", Path: "0 pattern", Methods: "1 httpMethods", Target: "2 handler"},
			{Names: "Map", Path: "0 pattern", Target: "1 handler"},
			{Names: "MapGroup", Role: fw.Derives, Path: "0 prefix"},
		},
	}},
	Middlewares: []fw.Middlewares{{Members: filterMethods, Wraps: []fw.Wrap{
		{Names: "AuthorizeAttribute", On: fw.OnDeclaration, Group: "Authorize"},
		{Names: "AllowAnonymousAttribute", On: fw.OnDeclaration, Skips: true, Group: "Authorize"},
		{Bases: "*FilterAttribute I*Filter", Reach: fw.Decorated},
	}}},
	Controllers: &fw.Controllers{
		Bases:      "Controller ControllerBase ApiController ODataController",
		Suffix:     "Controller",
		NotActions: "Dispose OnActionExecuting OnActionExecuted OnActionExecutionAsync ToString Equals GetHashCode",
		Modules:    "Microsoft.AspNetCore.Mvc System.Web.Http System.Web.Mvc",
		Attributes: []fw.Attribute{
			{Names: "ApiControllerAttribute"},
			{Names: "RouteAttribute RoutePrefixAttribute", Path: template},
			{Names: "HttpGetAttribute", Path: template, Method: "GET"},
			{Names: "HttpPostAttribute", Path: template, Method: "POST"},
			{Names: "HttpPutAttribute", Path: template, Method: "PUT"},
			{Names: "HttpPatchAttribute", Path: template, Method: "PATCH"},
			{Names: "HttpDeleteAttribute", Path: template, Method: "DELETE"},
			{Names: "HttpHeadAttribute", Path: template, Method: "HEAD"},
			{Names: "HttpOptionsAttribute", Path: template, Method: "OPTIONS"},
			{Names: "AcceptVerbsAttribute", Path: "Route", Methods: "0+"},
			{Names: "AreaAttribute ActionNameAttribute", Label: "0"},
			{Names: "NonActionAttribute NonControllerAttribute", Hides: true},
		},
		Default: "[area]/[controller]/[action]",
		Path:    actionPath,
	},
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: ".Invoke .InvokeAsync .Configure .ConfigureServices .ConfigureContainer .CreateHostBuilder .BindAsync"},
			{Names: "Startup Program"},
		},
		Known: "ControllerBase",
	},
}

// actionPath fills in the tokens of a template. One that starts at the root leaves out its class's.
//
//	[Route("api/[controller]")] class UsersController {
//	    [HttpGet("[action]")] public void FindAsync() {} // api/Users/Find
//	    [HttpGet("~/me")] public void Me() {}            // /me
//	}
func actionPath(a fw.Action) string {
	template := strings.TrimPrefix(a.Path, "~")
	if !strings.HasPrefix(template, "/") {
		template = fw.Trimmed.Join(a.ClassPath, template)
	}
	return strings.NewReplacer(
		"[area]", a.ClassLabel,
		"[controller]", strings.TrimSuffix(a.Class, "Controller"),
		"[action]", cmp.Or(a.Label, strings.TrimSuffix(a.Name, "Async")),
	).Replace(template)
}
