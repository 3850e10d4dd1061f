package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "ureq", Languages: rust, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "ureq", Via: ". Agent new build", Names: fw.LowerVerbs + " request"}}},
}
