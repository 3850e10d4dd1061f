package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless, or render it.
var escapers = []*fw.Framework{
	{Name: "template engines", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "pug jade ejs handlebars nunjucks mustache dot eta lodash underscore twig", Names: "compile render renderString template", Sink: flow.TemplateSource, Takes: "0"},
	}}},
	{Name: "validator.js", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "validator lodash he html-entities dompurify isomorphic-dompurify", Names: "escape encode sanitize", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: anyModule, Names: "escapeHtml sanitizeHtml xss", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Names: "escape-html sanitize-html xss", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Names: "sanitize-filename", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "validator uuid", Names: "isInt isNumeric isUUID isAlpha isAlphanumeric isMongoId validate", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
		{Modules: "mysql mysql2 sqlstring pg-format sequelize", Names: "escape escapeId ident", Does: flow.Passes, From: "0", Cleans: flow.SQL},
		{Modules: "shell-quote shescape", Names: "quote", Does: flow.Passes, From: "0", Cleans: flow.Exec},
	}}},
}
