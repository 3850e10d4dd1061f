package javascript

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var mongooseFlows = &flow.Rules{
	Models: []flow.Model{
		{Modules: "mongoose mongodb marsdb nedb", On: "*collection", Sink: flow.NoSQL, Takes: "0", Form: flow.AsFilter, Key: "$where $function", Into: "$eq $in $nin",
			Names: "find findOne findOneAndUpdate findOneAndDelete findOneAndReplace update updateOne updateMany replaceOne remove deleteOne deleteMany count countDocuments exists"},
		{Modules: "mongoose", Names: "$where", Sink: flow.NoSQL, Takes: "0"},
	},
}
