package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var fabricFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "fabric invoke", Names: "run sudo local", Sink: flow.Exec, Takes: "0 command"},
}}

var gitPythonFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "git", Via: "Repo", Names: "clone_from", Sink: flow.Fetch, Takes: "0 url"},
}}
