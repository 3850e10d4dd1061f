package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var astro = &fw.Framework{
	Name:      "Astro",
	Languages: scripts,
	Exports:   []fw.Export{{Names: fw.UpperVerbs, Under: "src/pages", Method: fw.Named, Route: fileRoute}},
	Reflection: fw.Reflection{Hooks: []fw.Convention{
		{Names: "prerender partial ALL", Under: "pages"},
		{Names: "onRequest", Files: "middleware index"},
		{Names: "collections", Under: "content", Files: "config"},
		{Names: "server", Under: "actions"},
	}},
	Prelude: `
-- global.ts --
declare namespace Astro { function redirect(path, status?); function rewrite(path); function glob(pattern); namespace slots { function render(name, args?); function has(name); } }
`,
}
