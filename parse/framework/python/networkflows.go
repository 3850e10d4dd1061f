package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var urllib3Flows = &flow.Rules{Models: []flow.Model{
	{Modules: "urllib3", Names: "request urlopen", Sink: flow.Fetch, Takes: "1 url"},
}}

var pycURLFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pycurl", Names: "setopt", Sink: flow.Fetch, Takes: "1", When: []flow.Condition{{At: "0", Text: `\bURL$`}}},
}}
