package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var guzzleFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "GuzzleHttp", Via: ". Client ClientInterface", Sink: flow.Fetch, Takes: "0 $uri",
		Names: "get head post put patch delete getAsync headAsync postAsync putAsync patchAsync deleteAsync"},
	{Modules: "GuzzleHttp", Via: ". Client ClientInterface", Names: "request requestAsync", Sink: flow.Fetch, Takes: "1 $uri"},
	{Modules: "GuzzleHttp", Via: fw.Direct, Names: "Client", Sink: flow.Fetch, Takes: "0.base_uri"},
	{Modules: `GuzzleHttp\Psr7`, Via: fw.Direct, Names: "Request", Does: flow.Passes, From: "1 $uri"},
}}

var mongoDBFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "MongoDB", Sink: flow.NoSQL, Takes: "0", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin",
		Names: "Query find findOne findOneAndUpdate findOneAndDelete updateOne updateMany deleteOne deleteMany countDocuments"},
	{Modules: "MongoDB", Names: "ObjectId", Does: flow.Drops},
}}
