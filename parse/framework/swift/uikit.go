package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var uiKit = &fw.Framework{
	Name:       "UIKit",
	Languages:  swift,
	Qualifiers: "UIKit",
	Declarations: []fw.Declaration{
		{What: "application delegate", Bases: "UIApplicationDelegate", Names: "application"},
	},
}
