package dotnet

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var aspNetFlows = &flow.Rules{
	Supplied:  "@FromServices* @FromKeyedServices* *DbContext HttpResponse UserManager SignInManager IMediator ISender IMapper I*Environment LinkGenerator",
	Services:  "*Service *Services *Repository *Manager *Client *Store *Handler *Options *Settings",
	Binders:   []flow.Global{{Names: "BindProperty BindPropertyAttribute", Holds: flow.RemoteData}},
	ViewModel: "Model", ViewData: "ViewBag ViewData TempData",
	Request: flow.Request{
		Types: "HttpContext HttpRequest HttpRequestData HttpRequestMessage", Names: "Request HttpContext", Within: "Request", Sessions: "Session",
		Members: "Query QueryString Form Headers Cookies Body BodyReader Content RouteValues Params Files InputStream RawUrl Url UrlReferrer " +
			"ReadFormAsync ReadFromJsonAsync GetDisplayUrl",
		Paths: "Path",
	},
	Models: []flow.Model{
		{Modules: anyModule, Names: "Redirect RedirectPermanent RedirectPreserveMethod RedirectResult", Sink: flow.Redirect, Takes: "0 url"},
		{Modules: anyModule, Names: "IsLocalUrl", Does: flow.Proves, From: "0", Cleans: flow.Redirect},
		{Modules: anyModule, Names: "PhysicalFile PhysicalFileResult SendFileAsync WriteFile TransmitFile", Sink: flow.File, Takes: "0"},
		{Modules: anyModule, Names: "File", Sink: flow.File, Takes: "0", When: []flow.Condition{{At: "0", Type: "string String"}}},
		{Modules: anyModule, Names: "Content Text", Sink: flow.HTML, Takes: "0 content", When: []flow.Condition{{At: "1 contentType", Text: "(?i)html"}}},
		{Modules: anyModule, Names: "ContentResult", Sink: flow.HTML, Takes: "Content", When: []flow.Condition{{At: "ContentType", Text: "(?i)html"}}},
		{Modules: anyModule, On: "response", Names: "Write WriteAsync", Sink: flow.HTML, Takes: "0"},
		{Modules: anyModule, On: "html", Names: "Raw", Sink: flow.HTML, Takes: "0"},
		{Modules: anyModule, Names: "HtmlString MarkupString MvcHtmlString", Sink: flow.HTML, Takes: "0"},
		{Modules: anyModule, On: "session", Names: "SetString", Does: flow.Puts, From: "1", Key: "0"},
		{Modules: anyModule, On: "session", Names: "GetString", Does: flow.Gets, From: "@", Key: "0"},
		{Modules: anyModule, On: "url", Names: "Action Page RouteUrl Link", Does: flow.Drops},
		{Modules: anyModule, Names: "LocalRedirect RedirectToAction RedirectToPage RedirectToRoute View PartialView Ok Json BadRequest NotFound", Does: flow.Drops},
	},
}
