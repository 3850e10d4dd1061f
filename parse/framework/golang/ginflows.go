package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var ginFlows = &flow.Rules{
	Request: flow.Request{
		Members: "Param Params DefaultQuery GetQuery QueryArray QueryMap DefaultPostForm GetPostForm PostFormArray PostFormMap GetHeader GetRawData " +
			"QueryParam QueryParams QueryString FormParams ParamValues Queries AllParams BodyRaw OriginalURL QueryTrim QueryStrings ByName " +
			"Bind BindJSON BindQuery BindUri ShouldBind ShouldBindJSON ShouldBindQuery ShouldBindUri ShouldBindWith BodyParser QueryParser ParamsParser",
	},
	Models: []flow.Model{
		{Modules: contextModules, Does: flow.Fills, From: "@", Into: "0",
			Names: "Bind BindJSON BindQuery BindUri ShouldBind ShouldBindJSON ShouldBindQuery ShouldBindUri ShouldBindWith BodyParser QueryParser ParamsParser"},
		{Modules: contextModules, Via: "Context Ctx", Names: "Redirect", Sink: flow.Redirect, Takes: "0+"},
		{Modules: contextModules, Via: "Context Ctx", Names: "File FileAttachment Attachment Inline SendFile Download ServeFile", Sink: flow.File, Takes: "0"},
		{Modules: contextModules, Via: "Context Ctx", Names: "SaveUploadedFile SaveFile", Sink: flow.File, Takes: "1"},
		{Modules: "github.com/gin-gonic/gin", Names: "Data", Sink: flow.HTML, Takes: "2", When: []flow.Condition{{At: "1", Text: "(?i)html"}}},
		{Modules: "github.com/labstack/echo", Names: "HTML HTMLBlob", Sink: flow.HTML, Takes: "1"},
		{Modules: contextModules, Via: "Context", Names: "Get MustGet GetString", Does: flow.Gets, From: "@", Key: "0"},
		{Modules: contextModules, Via: "Context Ctx", Names: "JSON XML String HTML Render Data Status Header SetCookie Error", Does: flow.Drops},
	},
}

// contextModules are the routers whose handlers take one value for the request and the response.
const contextModules fw.Words = "github.com/gin-gonic/gin github.com/labstack/echo github.com/gofiber/fiber gopkg.in/macaron"
