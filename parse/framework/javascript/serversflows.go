package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var fastifyFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "fastify", On: "reply", Names: "type header", Does: flow.Labels, Label: flow.Responds, When: []flow.Condition{{At: "last", Text: "html"}}},
	{Modules: "fastify", On: "reply", Names: "send", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "@", Label: flow.Responds}}},
	{Modules: "fastify", On: "reply", Names: "send", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
	{Modules: "fastify", On: "reply", Names: "redirect", Sink: flow.Redirect, Takes: "0+"},
	{Modules: "fastify", On: "reply", Names: "send view", Does: flow.Drops},
}}

var koaFlows = &flow.Rules{Models: []flow.Model{
	{Modules: anyModule, On: "ctx context response", Names: "body=", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
	{Modules: "koa", On: "ctx", Names: "throw", Does: flow.Halts},
	{Names: "koa-send", Sink: flow.File, Takes: "1", Unless: []flow.Condition{{At: "2.root"}}},
}}

var honoFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "hono", On: "c ctx context", Names: "html", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "@"}}},
	{Modules: "hono/html", Via: fw.Direct, Names: "html", Does: flow.Passes, Cleans: flow.HTML},
	{Modules: "hono/html", Via: fw.Direct, Names: "raw", Sink: flow.HTML, Takes: "0"},
	{Modules: "hono", On: "req", Names: "valid", Does: flow.Passes, From: "@", Cleans: flow.Textual},
	{Modules: "hono/cookie", Via: fw.Direct, Names: "getCookie", Does: flow.Reads, Source: flow.RemoteText},
}}

var hapiFlows = &flow.Rules{
	Returns: []flow.Model{returnsMarkup},
	Models: []flow.Model{
		{Modules: "@hapi/hapi hapi", On: "h", Names: "response", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Modules: "@hapi/hapi hapi", On: "h", Names: "redirect", Sink: flow.Redirect, Takes: "0"},
		{Modules: "@hapi/hapi hapi", On: "h", Names: "file", Sink: flow.File, Takes: "0", When: []flow.Condition{{At: "1.confine", Text: "^false$"}}},
		{Modules: "@hapi/hapi hapi", On: "h", Names: "response view file", Does: flow.Drops},
	},
}

var nextFlows = &flow.Rules{
	Parameters: []flow.Source{flow.RemoteData}, // the second of a route holds the parts of its path
	Models: []flow.Model{
		{Modules: "next/navigation", Via: fw.Direct, Names: "redirect permanentRedirect", Sink: flow.Redirect, Takes: "0", Does: flow.Halts},
		{Modules: "next/navigation", Via: fw.Direct, Names: "notFound", Does: flow.Halts},
		{Modules: "next/server", Via: "NextResponse", Names: "redirect", Sink: flow.Redirect, Takes: "0"},
		{Modules: "next/server", Via: "NextResponse", Names: "rewrite", Sink: flow.Fetch, Takes: "0"},
		{Modules: "next/server", Via: fw.Direct, Names: "NextResponse", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: sendsHTML},
		{Modules: "next/server", Names: "NextResponse json", Does: flow.Drops},
		{Modules: "next/headers", Via: fw.Direct, Names: "headers cookies", Does: flow.Reads, Source: flow.RemoteText},
		{Modules: "next-auth", Names: "getServerSession getSession getToken", Does: flow.Drops},
	},
}

// sendsHTML is the condition that the options of a standard Response make it a page.
var sendsHTML = []flow.Condition{{At: "1.headers.Content-Type 1.headers.content-type", Text: "html"}}

// nuxtFlows has the functions of h3, which a server's files need not import.
var nuxtFlows = &flow.Rules{
	Request: flow.Request{Within: "context node"},
	Returns: []flow.Model{returnsMarkup},
	Models: []flow.Model{
		{Modules: anyModule, Names: "getQuery readBody readRawBody readFormData readMultipartFormData", Does: flow.Reads, Source: flow.RemoteData, Unless: onObject},
		{Modules: anyModule, Does: flow.Reads, Source: flow.RemoteText,
			Names: "getRouterParam getRouterParams getHeader getHeaders getRequestHeader getRequestHeaders getCookie parseCookies getRequestURL getValidatedQuery " +
				"getValidatedRouterParams readValidatedBody",
			Unless: onObject},
		{Modules: anyModule, Names: "sendRedirect", Sink: flow.Redirect, Takes: "1"},
		{Modules: anyModule, Names: "proxyRequest sendProxy", Sink: flow.Fetch, Takes: "1"},
		{Modules: anyModule, Names: "$fetch ofetch", Sink: flow.Fetch, Takes: "0"},
		{Modules: anyModule, Names: "useRuntimeConfig getUserSession requireUserSession useSession", Does: flow.Drops},
	},
}

// onObject is the condition that a call is a method's.
var onObject = []flow.Condition{{At: "@"}}

var svelteKitFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "@sveltejs/kit", Via: fw.Direct, Names: "redirect", Sink: flow.Redirect, Takes: "1", Does: flow.Halts},
	{Modules: "@sveltejs/kit", Via: fw.Direct, Names: "error", Does: flow.Halts},
	{Modules: "@sveltejs/kit", Via: fw.Direct, Names: "json fail", Does: flow.Drops},
}}

var remixFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "@remix-run react-router", Names: "redirect redirectDocument replace", Sink: flow.Redirect, Takes: "0"},
	{Modules: "@remix-run react-router", Names: "json data", Does: flow.Drops},
}}

var trpcFlows = &flow.Rules{
	Parameters: []flow.Source{flow.TheRequest},
	Request:    flow.Request{Texts: "input"},
}

// graphQLFlows takes arguments for texts, since a schema gives each its shape.
var graphQLFlows = &flow.Rules{Parameters: []flow.Source{flow.NoInput, flow.RemoteText, flow.NoInput}}

var socketIOFlows = &flow.Rules{
	Request: flow.Request{Types: "Socket", Names: "socket", Members: "handshake"},
}

var lambdaFlows = &flow.Rules{
	Parameters: []flow.Source{flow.TheOpenRequest, flow.NoInput},
	Request:    flow.Request{Except: "requestContext"},
	Returns: []flow.Model{
		{Sink: flow.HTML, Takes: "0.body", When: []flow.Condition{{At: "0.headers.Content-Type 0.headers.content-type", Text: "html"}}},
		{Sink: flow.Redirect, Takes: "0.headers.Location 0.headers.location", When: []flow.Condition{{At: "0.headers.Location 0.headers.location"}}},
	},
}

var workersFlows = &flow.Rules{Parameters: []flow.Source{flow.RemoteData, flow.NoInput}}

var mcpFlows = &flow.Rules{Parameters: []flow.Source{flow.RemoteText, flow.NoInput}}

var electronFlows = &flow.Rules{
	Parameters: []flow.Source{flow.NoInput, flow.RemoteData},
	Models: []flow.Model{
		{Modules: "electron", Names: "executeJavaScript", Sink: flow.Eval, Takes: "0"},
		{Modules: "electron", Via: "shell", Names: "openExternal openPath", Sink: flow.Exec, Takes: "0"},
	},
}

var bunFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Bun bun", Via: fw.Direct, Names: "spawn spawnSync", Sink: flow.Exec, Takes: "0 0.cmd", Form: flow.AsCommand},
	{Modules: "Bun bun", Via: fw.Direct, Names: "file write", Sink: flow.File, Takes: "0", Form: flow.AsMarkup},
	{Modules: "Bun bun", Via: fw.Direct, Names: "$", Does: flow.Drops},
}}
