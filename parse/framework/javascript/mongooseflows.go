package javascript

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var mongooseFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "mongoose", Names: filtered, Sink: flow.NoSQL, Takes: "0", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin"},
	{Modules: "mongoose", Names: "$where", Sink: flow.NoSQL, Takes: "0"},
	{Modules: "mongoose", Names: "sanitizeFilter", Does: flow.Passes, From: "0", Cleans: flow.Textual},
	{Modules: "mongoose", Names: "create", Does: flow.Saves, From: "0", Key: "@"},
	{Modules: "mongoose", Names: "find findOne findById", Does: flow.Loads, Key: "@"},
}}
