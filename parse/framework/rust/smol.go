package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var smol = &fw.Framework{
	Name:      "smol",
	Unnamed:   true,
	Languages: rust,
	APIs:      []fw.API{asyncMain("smol_potat")},
	Sinks:     []fw.Sink{{Class: fw.RunsCommand, Modules: "async_process", Via: "Command", Names: "new"}},
}
