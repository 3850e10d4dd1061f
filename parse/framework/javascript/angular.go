package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var angular = &fw.Framework{
	Name:      "Angular",
	Languages: scripts,
	Clients: []fw.Client{{Modules: "@angular/common/http", Based: true, Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs, Via: "HttpClient", URL: "0", Method: fw.Named},
		{Names: "request", Via: "HttpClient", URL: "1", Methods: "0"},
	}}},
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: ".ngOn* .ngAfter* .ngDoCheck .ngDoBootstrap"},
		},
	},
}
