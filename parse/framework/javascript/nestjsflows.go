package javascript

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var nestFlows = &flow.Rules{
	Binders: []flow.Global{
		{Names: "ParseIntPipe ParseFloatPipe ParseBoolPipe ParseUUIDPipe ParseEnumPipe ParseDatePipe", Holds: flow.NoInput},
		{Names: "Req Request", Holds: flow.TheRequest},
		{Names: "Param Headers HostParam Cookies Args Arg", Holds: flow.RemoteText},
		{Names: "UploadedFile UploadedFiles", Holds: flow.TheUploads},
		{Names: "Body RawBody Query Payload MessageBody", Holds: flow.RemoteData},
	},
	Supplied: "@[A-Z]*", // such as a decorator of the application's own, which gives the user
	Returns: []flow.Model{
		returnsMarkup,
		{Sink: flow.Redirect, Takes: "0.url", When: []flow.Condition{{Type: "@Redirect"}}},
	},
	Models: []flow.Model{
		{Modules: "class-transformer", Names: "plainToInstance plainToClass", Does: flow.Keeps, From: "1"},
		{Modules: "@nestjs/config", Names: "get getOrThrow", Does: flow.Drops},
	},
}

// returnsMarkup is for the frameworks that send a string as HTML, and anything else as JSON.
var returnsMarkup = flow.Model{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "0", Text: flow.Markup}}}
