package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var deno = &fw.Framework{
	Name:      "Deno",
	Languages: scripts,
	APIs: []fw.API{{Modules: "Deno", Rules: []fw.Rule{
		{Names: "serve", Role: fw.Serves, What: "HTTP handler", Target: "0.handler last"},
	}}},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "Deno", Via: fw.Direct, Names: "spawn spawnSync Command"},
		{Class: fw.TouchesFile, Modules: "Deno", Via: fw.Direct, Names: "readFile readFileSync writeFile writeFileSync open openSync rename renameSync mkdir " +
			"mkdirSync copyFile copyFileSync symlink chmod remove readTextFile writeTextFile"},
	},
}
