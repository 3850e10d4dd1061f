package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var apiPlatform = &fw.Framework{
	Name:      "API Platform",
	Languages: php,
	APIs: []fw.API{{Modules: `ApiPlatform\Metadata`, Rules: []fw.Rule{
		{Names: "Get GetCollection Post Put Patch Delete", Role: fw.Serves, What: "operation", Path: "$uriTemplate 0", Target: "$controller", Member: "__invoke"},
	}}},
	Declarations: []fw.Declaration{
		{What: "operation", Names: "provide process", Bases: "ProviderInterface ProcessorInterface", Imports: "ApiPlatform"},
	},
}
