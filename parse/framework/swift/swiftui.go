package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var swiftUI = &fw.Framework{
	Name:       "SwiftUI",
	Languages:  swift,
	Qualifiers: "SwiftUI",
	Prelude: `
-- global.swift --
struct ForEach<Item> { init(_ items: [Item], id: Any = nil, content: (Item) -> Any) {} }
`,
	Declarations: []fw.Declaration{
		{What: "app", Class: fw.Server, Imports: "SwiftUI", Bases: "App", Names: "body"},
	},
}
