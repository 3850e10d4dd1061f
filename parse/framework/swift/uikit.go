package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var uiKit = &fw.Framework{
	Name:       "UIKit",
	Languages:  swift,
	Qualifiers: "UIKit",
	Prelude: `
-- global.swift --
class UITableViewDiffableDataSource<Section, Item> { func itemIdentifier(for path: Any) -> Item {} }
class UICollectionViewDiffableDataSource<Section, Item> { func itemIdentifier(for path: Any) -> Item {} }
`,
	Declarations: []fw.Declaration{
		{What: "application delegate", Bases: "UIApplicationDelegate", Names: "application"},
	},
}
