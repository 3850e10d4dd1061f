package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var sinatra = &fw.Framework{
	Name:      "Sinatra",
	Languages: ruby,
	APIs: []fw.API{{Modules: "Sinatra", Rules: []fw.Rule{
		{Names: fw.LowerVerbs, Via: "Base Application", Path: "0", Target: "&block", Method: fw.Named},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "Sinatra", Names: "send_file"}},
}
