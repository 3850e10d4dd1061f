package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var tonic = &fw.Framework{
	Name:      "tonic",
	Languages: rust,
	Declarations: []fw.Declaration{
		{What: "method", Imports: "tonic", Parameters: "*Request<*", Exported: true},
	},
}
