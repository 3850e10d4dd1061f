package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var tauri = &fw.Framework{
	Name:      "Tauri",
	Languages: rust,
	Prelude:   "-- tauri.rs --\n" + wrappers("State"),
	APIs: []fw.API{{Modules: "tauri", Rules: []fw.Rule{
		{Names: "command", On: fw.OnFunction, Role: fw.Serves, What: "command"},
	}}},
}
