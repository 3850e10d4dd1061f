package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// network reach the network.
var network = []*fw.Framework{
	{Name: "Resty", Languages: golang, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "github.com/go-resty/resty resty.dev", Names: fw.TitleVerbs + " SetBaseURL", Sink: flow.Fetch, Takes: "0"},
	}}},
	{Name: "go-git", Languages: golang, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "github.com/go-git/go-git", Via: fw.Direct, Names: "Clone CloneContext PlainClone PlainCloneContext", Sink: flow.Fetch, Takes: "last.URL"},
	}}},
	{Name: "gorilla/websocket", Languages: golang, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "github.com/gorilla/websocket", Names: "Dial DialContext NewClient"}}},
}
