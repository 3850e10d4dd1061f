package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const laravelDatabases fw.Words = `Illuminate\Database Illuminate\Support\Facades\DB DB`

// laravelResource is the routes of a resource controller, but for its two forms.
var laravelResource = fw.Resource{Collection: "index=GET store=POST", Item: "show=GET update=PUT update=PATCH destroy=DELETE", Key: "{id}"}

var laravel = &fw.Framework{
	Name:      "Laravel",
	Languages: php,
	APIs: []fw.API{{Modules: `Illuminate\Support\Facades\Route Route`, Rules: []fw.Rule{
		{Names: verbs, On: fw.InCall, Path: "route", Target: "handler", Method: fw.Named},
		{Names: "match", On: fw.InCall, Methods: "0", Path: "route", Target: "handler"},
		{Names: "resource apiResource", On: fw.InCall, Role: fw.Makes, Flag: "slash", Path: "route", Target: "handler", Resource: &laravelResource},
	}}},
	Declarations: []fw.Declaration{
		{What: "command", Class: fw.Command, Names: "handle __invoke", Bases: "Command", Imports: `Illuminate\Console`},
		{What: "queued job", Class: fw.Consumer, Names: "handle", Bases: "ShouldQueue", Imports: "Illuminate"},
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: `Illuminate\Support\Facades\Process`, Names: "run start"},
		{Class: fw.RunsSQL, Modules: laravelDatabases, Names: "raw statement unprepared whereRaw orWhereRaw selectRaw orderByRaw havingRaw groupByRaw fromRaw"},
		{Class: fw.RunsSQL, Modules: laravelDatabases, Via: ". connection Connection", Names: "select insert update delete"},
		{Class: fw.RunsCode, Modules: `Illuminate\Support\Facades\Blade`, Via: fw.Direct, Names: "compileString"},
		{Class: fw.TouchesFile, Modules: `Illuminate\Support\Facades\Storage Illuminate\Support\Facades\File`, Names: "put get delete move copy download"},
		{Class: fw.Connects, Modules: `Illuminate\Support\Facades\Http`, Via: ". withHeaders withToken timeout", Names: "get post put patch delete request send sendRequest"},
	},
}
