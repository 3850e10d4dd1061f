package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const ginModule fw.Words = "github.com/gin-gonic/gin"

const ginBinders fw.Words = "Bind BindJSON BindXML BindYAML BindTOML BindPlain BindQuery BindUri BindHeader BindWith MustBindWith " +
	"ShouldBind ShouldBindJSON ShouldBindXML ShouldBindYAML ShouldBindTOML ShouldBindPlain ShouldBindQuery ShouldBindUri ShouldBindHeader ShouldBindWith " +
	"ShouldBindBodyWith ShouldBindBodyWithJSON ShouldBindBodyWithXML ShouldBindBodyWithYAML ShouldBindBodyWithTOML ShouldBindBodyWithPlain"

var ginFlows = &flow.Rules{
	Request: flow.Request{
		Members: "Param Params DefaultQuery GetQuery QueryArray GetQueryArray QueryMap GetQueryMap DefaultPostForm GetPostForm PostFormArray GetPostFormArray " +
			"PostFormMap GetPostFormMap GetHeader GetRawData " + ginBinders,
	},
	Models: []flow.Model{
		{Modules: ginModule, Names: ginBinders, Does: flow.Fills, From: "@", Into: "0"},
		{Modules: ginModule, Via: "Context", Names: "Redirect", Sink: flow.Redirect, Takes: "1"},
		{Modules: ginModule, Via: "Context", Names: "File FileAttachment", Sink: flow.File, Takes: "0"},
		{Modules: ginModule, Via: "Context", Names: "SaveUploadedFile", Sink: flow.File, Takes: "1"},
		{Modules: ginModule, Names: "Data", Sink: flow.HTML, Takes: "2", When: []flow.Condition{{At: "1", Text: "(?i)html"}}},
		{Modules: ginModule, Via: "Writer", Names: "Write WriteString", Sink: flow.HTML, Takes: "0", Form: flow.AsWhole},
		{Modules: ginModule, Via: "Context", Names: "Header", Sink: flow.Redirect, Takes: "1", When: []flow.Condition{{At: "0", Text: "^(?i)location$"}}},
		{Modules: ginModule, Via: "Context", Names: "Header", Does: flow.SendsData, When: []flow.Condition{{At: "0", Text: "^(?i)content-type$"}, {At: "1", Text: flow.NotHTML}}},
		{Modules: ginModule, Via: "Context", Names: "Get MustGet GetString", Does: flow.Gets, From: "@", Key: "0"},
		{Modules: ginModule, Via: "Context", Names: "JSON XML String HTML Render Data Status Header SetCookie Error", Does: flow.Drops},
		{Modules: "github.com/gin-contrib/sessions", Via: fw.Direct, Names: "Default DefaultMany", Does: flow.Reads, Source: flow.TheSession},
	},
}
