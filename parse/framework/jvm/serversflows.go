package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const jaxRSModules fw.Words = "javax.ws.rs jakarta.ws.rs"

var jaxRSFlows = &flow.Rules{
	Supplied: "@Suspended @Auth @Inject SecurityContext",
	Request: flow.Request{
		Types:   "UriInfo HttpHeaders ContainerRequestContext",
		Members: "getQueryParameters getPathParameters getRequestUri getHeaderString getRequestHeader getRequestHeaders getEntityStream getFirst",
		Within:  "getUriInfo",
	},
	Returns: []flow.Model{returnsMarkup},
	Models: []flow.Model{
		{Modules: jaxRSModules, Names: "seeOther temporaryRedirect location", Sink: flow.Redirect, Takes: "0"},
		{Modules: jaxRSModules, Names: "ok entity", Sink: flow.HTML, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Modules: jaxRSModules, Names: "queryParam replaceQueryParam matrixParam fragment", Does: flow.Keeps, From: "@"},
		{Modules: jaxRSModules, Names: "target", Sink: flow.Fetch, Takes: "0"},
	},
}

// returnsMarkup goes by the text, since the type of a response is declared elsewhere.
var returnsMarkup = flow.Model{Sink: flow.HTML, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: flow.Markup}}}

var webFluxFlows = &flow.Rules{
	Supplied: "WebSession ServerHttpResponse",
	Request: flow.Request{
		Types: "ServerRequest ServerHttpRequest ServerWebExchange",
		Members: "queryParam queryParams param params pathVariable pathVariables headers cookies body bodyToMono bodyToFlux formData multipartData " +
			"getQueryParams getBody getFormData getURI",
		Within: "getRequest",
	},
	Models: []flow.Model{
		{Modules: "org.springframework.web", Via: "ServerResponse", Names: "seeOther temporaryRedirect permanentRedirect", Sink: flow.Redirect, Takes: "0"},
		{Modules: "org.springframework.web", Names: "bodyValue", Sink: flow.HTML, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Modules: "org.springframework.http.codec.multipart", Names: "transferTo", Sink: flow.File, Takes: "0"},
	},
}

var micronautFlows = &flow.Rules{
	Request: flow.Request{Types: "HttpRequest", Members: "getParameters getUri"},
	Returns: []flow.Model{returnsMarkup},
	Models: []flow.Model{
		{Modules: "io.micronaut.http", Via: "HttpResponse", Names: "redirect seeOther temporaryRedirect permanentRedirect", Sink: flow.Redirect, Takes: "0"},
		{Modules: "io.micronaut.http", Via: "HttpResponse", Names: "ok", Sink: flow.HTML, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Modules: "io.micronaut.http", Names: "SystemFile", Sink: flow.File, Takes: "0"},
	},
}

var javalinFlows = &flow.Rules{
	Parameters: []flow.Source{flow.NoInput},
	Models: []flow.Model{
		{Modules: "io.javalin", On: "ctx", Names: "header cookie", Does: flow.Drops, When: []flow.Condition{{At: "1"}}},
		{Modules: "io.javalin", On: "ctx", Does: flow.Reads, Source: flow.RemoteData,
			Names: "queryParam queryParams queryParamMap queryString pathParam pathParamMap formParam formParams formParamMap header cookie body bodyAsBytes bodyAsClass " +
				"bodyInputStream uploadedFile uploadedFiles"},
		{Modules: "io.javalin", On: "ctx", Names: "sessionAttribute", Does: flow.Puts, From: "1", Key: "0", Source: flow.TheSession, When: []flow.Condition{{At: "1"}}},
		{Modules: "io.javalin", On: "ctx", Names: "sessionAttribute", Does: flow.Gets, From: "@", Key: "0", Source: flow.TheSession},
		{Modules: "io.javalin", On: "ctx", Names: "html", Sink: flow.HTML, Takes: "0"},
		{Modules: "io.javalin", On: "ctx", Names: "redirect", Sink: flow.Redirect, Takes: "0"},
	},
}

var httpServerFlows = &flow.Rules{
	Parameters: []flow.Source{flow.NoInput},
	Models: []flow.Model{
		{Modules: "com.sun.net.httpserver", On: "exchange", Names: "getRequestURI getRequestBody getRequestHeaders", Does: flow.Reads, Source: flow.RemoteData},
		{Modules: "com.sun.net.httpserver", On: "exchange", Names: "getResponseBody", Does: flow.Labels, Label: flow.Responds},
	},
}

var ktorFlows = &flow.Rules{
	Globals: []flow.Global{{Names: "call", Holds: flow.TheRequest}},
	Request: flow.Request{
		Types:   "ApplicationCall RoutingCall",
		Members: "parameters queryParameters pathParameters header uri receive receiveNullable receiveText receiveParameters receiveMultipart receiveStream",
		Within:  "request",
	},
	Models: []flow.Model{
		{Modules: anyModule, Names: "respondText", Sink: flow.HTML, Takes: "0 text", When: []flow.Condition{{At: "1 contentType", Text: "Html"}}},
		{Modules: anyModule, Names: "respondRedirect", Sink: flow.Redirect, Takes: "0 url"},
		{Modules: anyModule, Names: "respondFile", Sink: flow.File, Takes: "0 file"},
		{Modules: anyModule, Names: "respond respondText", Does: flow.Drops},
	},
}

var androidFlows = &flow.Rules{
	Supplied: "Bundle",
	Models: []flow.Model{
		{Modules: "android androidx", Names: "getIntent", Does: flow.Reads, Source: flow.RemoteData},
		{Modules: "android.webkit", Names: "loadUrl", Sink: flow.Fetch, Takes: "0"},
		{Modules: "android.webkit", Names: "evaluateJavascript", Sink: flow.Eval, Takes: "0"},
		{Modules: "android.database.sqlite", Names: "query", Sink: flow.SQL, Takes: "2"},
		{Modules: "android.database.sqlite", Names: "delete", Sink: flow.SQL, Takes: "1"},
	},
}
