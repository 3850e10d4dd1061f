package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var lambdaFlows = &flow.Rules{
	Parameters: []flow.Source{flow.RemoteData, flow.NoInput},
	Returns: []flow.Model{
		{Sink: flow.HTML, Takes: "0.body", When: []flow.Condition{{At: "0.headers.Content-Type 0.headers.content-type", Text: "html"}}},
		{Sink: flow.Redirect, Takes: "0.headers.Location", When: []flow.Condition{{At: "0.headers.Location"}}},
	},
}
