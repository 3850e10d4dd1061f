package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var uiKit = &fw.Framework{
	Name:      "UIKit",
	Languages: swift,
	Declarations: []fw.Declaration{
		{What: "application delegate", Bases: "UIApplicationDelegate", Names: "application"},
	},
}
