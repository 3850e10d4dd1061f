package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var razorPages = &fw.Framework{
	Name:      "Razor Pages",
	Languages: csharp,
	Declarations: []fw.Declaration{
		{What: "handler", Bases: "PageModel", Names: "OnGet* OnPost* OnPut* OnPatch* OnDelete* OnHead*", Exported: true},
	},
}
