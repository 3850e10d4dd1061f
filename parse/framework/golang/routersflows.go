package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const (
	echoModule  fw.Words = "github.com/labstack/echo"
	fiberModule fw.Words = "github.com/gofiber/fiber"
)

var echoFlows = &flow.Rules{
	Request: flow.Request{Members: "QueryParam QueryParams QueryString FormParams ParamValues"},
	Models: []flow.Model{
		{Modules: echoModule, Via: "Context", Names: "Bind", Does: flow.Fills, From: "@", Into: "0"},
		{Modules: echoModule, Via: "Context", Names: "Redirect", Sink: flow.Redirect, Takes: "1"},
		{Modules: echoModule, Via: "Context", Names: "File Attachment Inline", Sink: flow.File, Takes: "0"},
		{Modules: echoModule, Via: "Context", Names: "HTML HTMLBlob", Sink: flow.HTML, Takes: "1"},
		{Modules: echoModule, Via: "Context", Names: "Blob", Sink: flow.HTML, Takes: "2", When: []flow.Condition{{At: "1", Text: "(?i)html"}}},
		{Modules: echoModule, Via: "Response", Names: "Write", Sink: flow.HTML, Takes: "0", Form: flow.AsWhole},
		{Modules: echoModule, Via: "Context", Names: "Get", Does: flow.Gets, From: "@", Key: "0"},
		{Modules: echoModule, Via: "Context", Names: "JSON XML String Render Blob NoContent SetCookie Error Validate", Does: flow.Drops},
	},
}

var fiberFlows = &flow.Rules{
	Request: flow.Request{Members: "Queries AllParams BodyRaw OriginalURL GetReqHeaders Hostname"},
	Models: []flow.Model{
		{Modules: fiberModule, Via: "Ctx", Names: "BodyParser QueryParser ParamsParser ReqHeaderParser CookieParser", Does: flow.Reads, Source: flow.RemoteData, Into: "0"},
		{Modules: fiberModule, Via: "Bind", Names: "All Body JSON XML Form Query URI Header Cookie", Does: flow.Reads, Source: flow.RemoteData, Into: "0"},
		{Modules: fiberModule, Via: "Ctx", Names: "Get", Does: flow.Reads, Source: flow.RemoteText},
		{Modules: fiberModule, Via: "Ctx Redirect", Names: "Redirect To Location", Sink: flow.Redirect, Takes: "0"},
		{Modules: fiberModule, Via: "Ctx Status", Names: "SendFile Download", Sink: flow.File, Takes: "0"},
		{Modules: fiberModule, Via: "Ctx", Names: "SaveFile", Sink: flow.File, Takes: "1"},
		{Modules: fiberModule, Via: "Ctx Status", Names: "Type", Does: flow.Labels, Label: flow.Responds, When: []flow.Condition{{At: "0", Text: "html"}}},
		{Modules: fiberModule, Names: "Send SendString", Sink: flow.HTML, Takes: "0", When: []flow.Condition{{At: "@", Label: flow.Responds}}},
		{Modules: fiberModule, Names: "Send SendString", Sink: flow.HTML, Takes: "0", When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Modules: fiberModule, Via: "Ctx", Names: "Locals", Does: flow.Gets, From: "@", Key: "0", Unless: []flow.Condition{{At: "1"}}},
		{Modules: fiberModule, Via: "Ctx Status", Names: "JSON XML Render Send SendString Attachment Set Cookie", Does: flow.Drops},
	},
}

var chiFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/go-chi/chi", Via: fw.Direct, Names: "URLParam URLParamFromCtx", Does: flow.Reads, Source: flow.RemoteText},
	{Modules: "github.com/go-chi/chi", Names: "GetReqID RouteContext NewWrapResponseWriter", Does: flow.Drops},
	{Modules: "github.com/go-chi/render", Via: fw.Direct, Names: "Bind Decode DecodeJSON DecodeForm", Does: flow.Fills, From: "0", Into: "1"},
	{Modules: "github.com/go-chi/render", Via: fw.Direct, Names: "HTML", Sink: flow.HTML, Takes: "2"},
}}

// gorillaFlows has the rest of the toolkit too.
var gorillaFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "github.com/gorilla/mux", Via: fw.Direct, Names: "Vars", Does: flow.Reads, Source: flow.RemoteText},
	{Modules: "github.com/gorilla/mux github.com/gorilla/csrf", Names: "CurrentRoute URL URLPath Token TemplateField", Does: flow.Drops},
	{Modules: "github.com/gorilla/schema", Names: "Decode", Does: flow.Fills, From: "1", Into: "0"},
	{Modules: "github.com/gorilla/sessions", Names: "Get", Does: flow.Reads, Source: flow.TheSession},
}}

var httpRouterFlows = &flow.Rules{
	Request: flow.Request{Members: "ByName"},
	Models: []flow.Model{
		{Modules: "github.com/julienschmidt/httprouter", Via: fw.Direct, Names: "ParamsFromContext", Does: flow.Reads, Source: flow.RemoteText},
	},
}

var beegoFlows = &flow.Rules{
	Request: flow.Request{Names: "Ctx", Within: "Input", Members: "RequestBody GetCookie URI"},
	Models: []flow.Model{
		{Modules: beegoModules, Via: "Controller", Names: "GetString GetStrings GetFile GetFiles Input", Does: flow.Reads, Source: flow.RemoteData},
		{Modules: beegoModules, Via: "Controller Input BeegoInput", Names: "ParseForm Bind BindJSON BindForm BindXML", Does: flow.Reads, Source: flow.RemoteData, Into: "0"},
		{Modules: beegoModules, Via: "Controller", Names: "SetSession", Does: flow.Puts, From: "1", Key: "0", Source: flow.TheSession},
		{Modules: beegoModules, Via: "Controller", Names: "GetSession", Does: flow.Gets, From: "@", Key: "0", Source: flow.TheSession},
		{Modules: beegoModules, Names: "Redirect", Sink: flow.Redirect, Takes: "0 1"},
		{Modules: beegoModules, Names: "WriteString", Sink: flow.HTML, Takes: "0"},
		{Modules: beegoModules, Via: "Output BeegoOutput", Names: "Body", Sink: flow.HTML, Takes: "0", Form: flow.AsWhole},
		{Modules: beegoModules, Via: "Controller", Names: "SaveToFile", Sink: flow.File, Takes: "1"},
		{Modules: beegoModules, Names: "Abort CustomAbort StopRun", Does: flow.Halts},
		{Modules: beegoModules, Names: "Raw FilterRaw", Sink: flow.SQL, Takes: "0"},
	},
}

var macaronFlows = &flow.Rules{
	Supplied: "Cache Store Flash CSRF Captcha Locale Render Logger Errors",
	Request:  flow.Request{Members: "QueryTrim QueryStrings QueryUnescape GetFile"},
	Models: []flow.Model{
		{Modules: macaronModules, Names: "Redirect", Sink: flow.Redirect, Takes: "0"},
		{Modules: macaronModules, Via: "Context", Names: "ServeFile ServeFileContent", Sink: flow.File, Takes: "0"},
		{Modules: macaronModules, Via: "Context", Names: "SaveToFile", Sink: flow.File, Takes: "1"},
		{Modules: macaronModules, Via: "Context Resp", Names: "Write", Sink: flow.HTML, Takes: "0", Form: flow.AsWhole},
		{Modules: macaronModules, Names: "JSON XML HTML PlainText Status SetCookie Error Tr", Does: flow.Drops},
	},
}

var grpcFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "google.golang.org/grpc", On: "stream srv", Names: "Recv", Does: flow.Reads, Source: flow.RemoteData},
	{Modules: "google.golang.org/grpc/metadata", Names: "FromIncomingContext ValueFromIncomingContext", Does: flow.Reads, Source: flow.RemoteText},
	{Modules: "google.golang.org/grpc", Via: fw.Direct, Names: "DialContext", Sink: flow.Fetch, Takes: "1"},
}}

var connectFlows = &flow.Rules{Request: flow.Request{Members: "Msg"}}
