package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var reqwest = &fw.Framework{
	Name:      "reqwest",
	Languages: rust,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "reqwest reqwest_middleware", Via: ". blocking Client ClientWithMiddleware new build", Names: fw.LowerVerbs + " request execute"}},
	Clients:   []fw.Client{{Modules: "reqwest", Calls: []fw.ClientCall{{Names: fw.LowerVerbs, Via: ". blocking Client new build", URL: "0", Method: fw.Named}}}},
}
