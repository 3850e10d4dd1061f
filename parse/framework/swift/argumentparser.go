package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var argumentParser = &fw.Framework{
	Name:      "ArgumentParser",
	Languages: swift,
	Declarations: []fw.Declaration{
		{What: "command", Class: fw.Command, Bases: "ParsableCommand AsyncParsableCommand", Names: "run"},
	},
}
