package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var swiftUI = &fw.Framework{
	Name:       "SwiftUI",
	Languages:  swift,
	Qualifiers: "SwiftUI",
	Declarations: []fw.Declaration{
		{What: "app", Class: fw.Server, Imports: "SwiftUI", Bases: "App", Names: "body"},
	},
}
