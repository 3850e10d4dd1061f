package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var axiosFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "axios", Via: axiosValues, Names: "axios default request create() AxiosInstance", Sink: flow.Fetch, Takes: "0 0.url 0.baseURL", Form: flow.AsBody},
	{Modules: "axios", Via: fw.Direct, Names: "create", Sink: flow.Fetch, Takes: "0.baseURL"},
	{Modules: "@nestjs/axios", Via: "HttpService axiosRef", Names: fw.LowerVerbs + " request", Sink: flow.Fetch, Takes: "0 0.url", Form: flow.AsBody},
}}

var gotFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "got", Via: ". extend", Names: "got default extend() stream", Sink: flow.Fetch, Takes: "0 0.url", Form: flow.AsBody},
}}

var requestFlows = &flow.Rules{Models: []flow.Model{
	{Modules: requestModules, Via: ". defaults", Sink: flow.Fetch, Takes: "0 0.url 0.uri", Form: flow.AsBody,
		Names: fw.LowerVerbs + " del " + requestModules},
}}

var needleFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "needle", Via: fw.Direct, Names: "needle request", Sink: flow.Fetch, Takes: "1"},
}}

var browserFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "puppeteer puppeteer-core playwright", On: "page", Names: "goto", Sink: flow.Fetch, Takes: "0"},
}}
