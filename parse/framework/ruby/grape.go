package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var grape = &fw.Framework{
	Name:      "Grape",
	Languages: ruby,
	APIs: []fw.API{{Modules: "Grape", Rules: []fw.Rule{
		{Names: fw.LowerVerbs, Via: "API Instance", Path: "0", Target: "&block", Method: fw.Named},
	}}},
}
