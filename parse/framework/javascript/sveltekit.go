package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var svelteKit = &fw.Framework{
	Name:      "SvelteKit",
	Languages: scripts,
	Flows:     svelteKitFlows,
	Exports: []fw.Export{
		{Names: fw.UpperVerbs, Under: "routes", Stems: "+server", Method: fw.Named, Route: folderRoute},
		{Names: "load", Under: "routes", Stems: "+page.server +layout.server", Method: "GET", Route: folderRoute},
		{Names: "actions", Under: "routes", Stems: "+page.server", Member: "0.*", Method: "POST", Route: folderRoute},
	},
	Reflection: fw.Reflection{Hooks: []fw.Convention{
		{Names: "load actions prerender ssr csr trailingSlash config entries snapshot fallback", Under: "routes", Files: "+*"},
		{Names: "handle* reroute transport init", Files: "hooks hooks.server hooks.client"},
		{Names: "match", Under: "params"},
	}},
}
