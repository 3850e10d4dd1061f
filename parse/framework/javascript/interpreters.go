package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "vm2", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "vm2", Names: "runInContext runInNewContext runInThisContext compileFunction Script run"}}},
	{Name: "EJS", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "ejs", Via: fw.Direct, Names: "render compile"}}},
	{Name: "Pug", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "pug", Via: fw.Direct, Names: "render compile"}}},
	{Name: "Handlebars", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "handlebars", Via: fw.Direct, Names: "compile"}}},
}
