package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var nextJS = &fw.Framework{
	Name:      "Next.js",
	Languages: scripts,
	APIs: []fw.API{{Rules: []fw.Rule{
		{Names: "use_server", On: fw.OnFunction, Role: fw.Serves, What: "server action"},
	}}},
	Exports: []fw.Export{
		{Names: fw.UpperVerbs, Under: "app", Stems: "route", Method: fw.Named, Route: folderRoute},
		{Names: fw.UpperVerbs, Stems: "route", Method: fw.Named, Route: folderRoute},
		{Names: "default handler =", Under: "pages/api", Route: fileRoute},
	},
}
