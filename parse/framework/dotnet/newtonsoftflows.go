package dotnet

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var newtonsoftFlows = &flow.Rules{Models: []flow.Model{
	{Modules: anyModule, Names: "TypeNameHandling=", Does: flow.Labels, Label: flow.LoadsEntities, Unless: []flow.Condition{{At: "0", Text: "None$"}}},
	{Modules: "Newtonsoft", Via: "JsonConvert", Names: "DeserializeObject", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		When: []flow.Condition{{At: "last.TypeNameHandling", Label: flow.LoadsEntities}}},
	{Modules: "Newtonsoft", Via: "JsonConvert", Names: "DeserializeObject SerializeObject", Does: flow.Passes, From: "0"},
}}
