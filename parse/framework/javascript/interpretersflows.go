package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var ejsFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "ejs", Via: fw.Direct, Names: "render compile", Sink: flow.TemplateSource, Takes: "0"},
	{Modules: "ejs", Via: fw.Direct, Names: "renderFile", Sink: flow.File, Takes: "0"},
}}

var pugFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pug jade", Via: fw.Direct, Names: "render compile", Sink: flow.TemplateSource, Takes: "0"},
	{Modules: "pug jade", Via: fw.Direct, Names: "renderFile compileFile", Sink: flow.File, Takes: "0"},
	{Modules: "pug jade", Names: "compile() compileFile()", Does: flow.Passes, Cleans: flow.HTML},
}}

var handlebarsFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "handlebars hbs", Names: "compile precompile", Sink: flow.TemplateSource, Takes: "0"},
	{Modules: "handlebars hbs", Names: "SafeString", Sink: flow.HTML, Takes: "0"},
	{Modules: "handlebars hbs", Names: "escapeExpression", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	{Modules: "handlebars hbs", Names: "compile()", Does: flow.Passes, Cleans: flow.HTML},
}}

var nunjucksFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "nunjucks", Names: "renderString compile Template", Sink: flow.TemplateSource, Takes: "0"},
	{Modules: "nunjucks", Names: "render", Does: flow.Drops},
}}

var lodashFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "lodash lodash-es underscore", Names: "template", Sink: flow.TemplateSource, Takes: "0"},
	{Modules: "lodash lodash-es underscore", Names: "escape", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	{Modules: "lodash lodash-es underscore", Names: "get", Does: flow.Gets, From: "0", Key: "1", Into: "2"},
	{Modules: "lodash lodash-es underscore", Names: "clone cloneDeep", Does: flow.Keeps, From: "0"},
	{Modules: "lodash lodash-es underscore", Names: "assign merge extend", Does: flow.Extends, From: "1+", Into: "0"},
	{Modules: "lodash lodash-es underscore", Names: "includes", Does: flow.IsAmong, From: "1", Key: "0"},
	{Modules: "lodash lodash-es", Names: "toNumber toInteger toSafeInteger kebabCase snakeCase camelCase", Does: flow.Drops},
}}

var otherEngineFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "mustache dot eta twig liquidjs swig swig-templates", Sink: flow.TemplateSource, Takes: "0.data 0", Form: flow.AsBody,
		Names: "compile render renderString template twig parseAndRender"},
}}

var evaluatorFlows = &flow.Rules{Models: []flow.Model{
	{Names: "safe-eval notevil", Sink: flow.Eval, Takes: "0"},
	{Modules: "mathjs expr-eval notevil", Names: "eval evaluate compile", Sink: flow.Eval, Takes: "0"},
}}
