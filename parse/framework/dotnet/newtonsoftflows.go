package dotnet

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var newtonsoftFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Newtonsoft", Via: "JsonConvert", Names: "DeserializeObject", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		When: []flow.Condition{{At: "1.TypeNameHandling", Text: "(All|Auto|Objects|Arrays)$"}}},
	{Modules: "Newtonsoft", Via: "JsonConvert", Names: "DeserializeObject SerializeObject", Does: flow.Passes, From: "0"},
}}
