package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var medusa = &fw.Framework{
	Name:      "Medusa",
	Languages: scripts,
	Exports: []fw.Export{
		{Names: fw.UpperVerbs, Under: "api", Stems: "route", Method: fw.Named, Route: folderRoute},
	},
}
