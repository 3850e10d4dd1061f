package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// files touch files.
var files = []*fw.Framework{
	{Name: "aiofiles", Languages: python, Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "aiofiles", Via: fw.Direct, Names: "open"}}},
}
