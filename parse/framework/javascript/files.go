package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// files touch files.
var files = []*fw.Framework{
	{Name: "graceful-fs", Languages: scripts, Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "graceful-fs", Via: fw.Direct, Names: fileCalls}}},
	{Name: "fs-extra", Languages: scripts, Flows: fsExtraFlows, Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "fs-extra", Via: fw.Direct, Names: fileCalls + " copy move remove outputFile"}}},
	{Name: "File tools", Languages: scripts, Flows: fileToolFlows},
	{Name: "Upload parsers", Languages: scripts, Flows: uploadFlows},
}
