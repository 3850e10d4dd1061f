package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var foundation = &fw.Framework{
	Name:       "Foundation",
	Languages:  swift,
	Flows:      foundationFlows,
	Qualifiers: "Foundation",
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "Foundation.Process", Via: fw.Direct, Names: "run launch launchedProcess"},
		{Class: fw.RunsCode, Modules: "Foundation", Via: fw.Direct, Names: "NSExpression"},
		{Class: fw.Deserializes, Modules: "Foundation.NSKeyedUnarchiver", Via: fw.Direct, Names: "unarchiveObject unarchiveTopLevelObjectWithData unarchivedObject"},
		{Class: fw.Deserializes, Modules: "Foundation", Via: fw.Direct, Names: "XMLParser"},
		{Class: fw.TouchesFile, Modules: "Foundation.FileManager", Via: fw.Direct, Names: "removeItem moveItem copyItem createFile createDirectory contents contentsOfDirectory createSymbolicLink"},
		{Class: fw.TouchesFile, Modules: "Foundation", Via: fw.Direct, Names: "FileHandle"},
		{Class: fw.TouchesFile, Modules: "Foundation.Data", Via: fw.Direct, Names: "write"},
		{Class: fw.Connects, Modules: "Foundation.URLSession", Via: fw.Direct, Names: "data dataTask upload uploadTask download downloadTask bytes webSocketTask"},
	},
}
