package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "vm2", Languages: scripts, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "vm2", Names: "runInContext runInNewContext runInThisContext compileFunction Script run"}}},
	{Name: "Nunjucks", Languages: scripts, Flows: nunjucksFlows},
	{Name: "Lodash", Languages: scripts, Flows: lodashFlows},
	{Name: "Other template engines", Languages: scripts, Flows: otherEngineFlows},
	{Name: "Expression evaluators", Languages: scripts, Flows: evaluatorFlows},
	{Name: "EJS", Languages: scripts, Flows: ejsFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "ejs", Via: fw.Direct, Names: "render compile"}}},
	{Name: "Pug", Languages: scripts, Flows: pugFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "pug", Via: fw.Direct, Names: "render compile"}}},
	{Name: "Handlebars", Languages: scripts, Flows: handlebarsFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "handlebars", Via: fw.Direct, Names: "compile"}}},
}
