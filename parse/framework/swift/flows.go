package swift

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const anyModule = flow.AnyModule

var foundationFlows = &flow.Rules{
	Plain:   "Int Int32 Int64 UInt Double Float Bool UUID Date",
	Globals: []flow.Global{{Modules: "CommandLine", Names: "arguments", Holds: flow.LocalData}},
	Models: []flow.Model{
		{Modules: "Foundation.Process", Via: fw.Direct, Names: "run launch", Sink: flow.Exec, Takes: "@.executableURL @.launchPath @.arguments", Form: flow.AsCommand},
		{Modules: anyModule, Names: "String Data NSString NSData", Sink: flow.File, Takes: "contentsOfFile"},
		{Modules: anyModule, Names: "String Data", Sink: flow.File | flow.Fetch, Takes: "contentsOf"},
		{Modules: "Foundation", Sink: flow.File, Takes: "at atPath to toPath toFile forReadingAtPath forWritingAtPath forReadingFrom forWritingTo",
			Names: "FileHandle write removeItem moveItem copyItem createFile createDirectory contents contentsOfDirectory"},
		{Modules: "Foundation.URLSession", Names: "data dataTask download downloadTask upload bytes", Sink: flow.Fetch, Takes: "from for with"},
		{Modules: "Foundation", Names: "unarchiveObject unarchiveTopLevelObjectWithData", Sink: flow.Deserialize, Takes: "0 with"},
		{Modules: "Foundation", Via: fw.Direct, Names: "NSExpression NSPredicate", Sink: flow.Eval, Takes: "format"},
		{Modules: anyModule, Names: "URL", Does: flow.Converts, From: "fileURLWithPath", Cleans: flow.Fetch, When: []flow.Condition{{At: "fileURLWithPath"}}},
		{Modules: anyModule, Names: "URL", Does: flow.Converts, From: "string", Cleans: flow.File, When: []flow.Condition{{At: "string"}}},
		{Modules: anyModule, Names: "Int Double Bool UUID", Does: flow.Drops},
		{Modules: anyModule, Names: "readLine", Does: flow.Reads, Source: flow.LocalData},
		{Modules: anyModule, Names: "addingPercentEncoding", Does: flow.Passes, From: "@", Cleans: flow.Encoded},
	},
}

var vaporFlows = &flow.Rules{
	Request: flow.Request{Types: "Request", Names: "req request", Members: "parameters query content headers cookies body url"},
	Models: []flow.Model{
		{Modules: "Vapor", On: "req request", Names: "redirect", Sink: flow.Redirect, Takes: "to"},
		{Modules: "Vapor", On: "fileio", Names: "streamFile asyncStreamFile collectFile readFile writeFile", Sink: flow.File, Takes: "at"},
		{Modules: anyModule, Names: "raw", Sink: flow.SQL, Takes: "0", Unless: []flow.Condition{{At: "0", Text: `^[^\x00]*$`}}},
		{Modules: anyModule, Names: "get require", Does: flow.Drops, When: []flow.Condition{{At: "as", Text: "^(Int|UUID|Double|Bool)"}}},
	},
}
