package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// interpreters run code, templates or queries that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "Js2Py", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "js2py dukpy execjs quickjs", Names: "eval_js eval_js6 evaljs eval exec_ execute compile", Sink: flow.Eval, Takes: "0"},
	}}},
	{Name: "Pillow", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "PIL", Via: "ImageMath", Names: "eval unsafe_eval", Sink: flow.Eval, Takes: "0"},
	}}},
	{Name: "template engines", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "mako jinja2 tornado.template", Names: "Template from_string", Sink: flow.TemplateSource, Takes: "0 source text"},
		{Modules: "mako jinja2", Names: "render", Does: flow.Drops},
	}}},
	{Name: "elementpath", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "elementpath", Names: "select iter_select", Sink: flow.XPath, Takes: "1 path"},
		{Modules: "lxml", On: "*", Names: "xpath XPath ETXPath", Sink: flow.XPath, Takes: "0"},
		{Modules: "lxml", Names: "find findall findtext", Sink: flow.XPath, Takes: "0"},
		{Modules: "lxml", Names: "XMLParser", Does: flow.Labels, Label: flow.RefusesEntities, When: []flow.Condition{{At: "resolve_entities", Text: "^false$"}}},
		{Modules: "lxml", Via: "etree", Names: "parse fromstring XML", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes,
			Unless: []flow.Condition{{At: "1 parser", Label: flow.RefusesEntities}}},
	}}},
	{Name: "ldap3", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "ldap3", Names: "search", Sink: flow.LDAP, Takes: "0 1 search_base search_filter"},
		{Modules: "ldap", Names: "search search_s search_st search_ext search_ext_s", Sink: flow.LDAP, Takes: "0 2 base filterstr"},
		{Modules: "ldap ldap3", Names: "escape_filter_chars escape_rdn escape_dn_chars", Does: flow.Passes, Cleans: flow.LDAP},
	}}},
	{Name: "PyMongo", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "pymongo motor flask_pymongo", On: "*collection", Sink: flow.NoSQL, Takes: "0 filter", Form: flow.AsFilter, Key: "$where $function", Into: "$eq",
			Names: "find find_one find_one_and_update find_one_and_delete update_one update_many delete_one delete_many count_documents"},
	}}},
	{Name: "PyYAML's loaders", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "yaml", Via: fw.Direct, Names: "load load_all", Sink: flow.Deserialize, Takes: "0 stream", Does: flow.Passes,
			Unless: []flow.Condition{{At: "1 Loader", Text: "(Safe|Base)Loader$"}}},
	}}},
	{Name: "Bleach", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "bleach nh3", Names: "clean", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	}}},
}
