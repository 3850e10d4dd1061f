package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var cosmWasm = &fw.Framework{
	Name:      "CosmWasm",
	Languages: rust,
	APIs: []fw.API{{Modules: "cosmwasm_std", Rules: []fw.Rule{
		{Names: "entry_point", On: fw.OnFunction, Role: fw.Serves, What: "entry point"},
	}}},
}
