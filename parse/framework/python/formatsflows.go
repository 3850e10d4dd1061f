package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var yamlFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "yaml", Via: fw.Direct, Names: "load load_all", Sink: flow.Deserialize, Takes: "0 stream", Does: flow.Passes,
		Unless: []flow.Condition{{At: "1 Loader", Text: "(Safe|Base)Loader$"}}},
	{Modules: "ruamel.yaml", Names: "YAML", Does: flow.Labels, Label: flow.LoadsEntities, When: []flow.Condition{{At: "typ", Text: "^unsafe$"}}},
	{Modules: "ruamel.yaml", Names: "load load_all", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, When: []flow.Condition{{At: "@", Label: flow.LoadsEntities}}},
}}

var lxmlFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "lxml", On: "*", Names: "xpath XPath ETXPath", Sink: flow.XPath, Takes: "0"},
	{Modules: "lxml", Names: "find findall findtext", Sink: flow.XPath, Takes: "0"},
	{Modules: "lxml", Names: "XMLParser", Does: flow.Labels, Label: flow.LoadsEntities, Unless: []flow.Condition{{At: "resolve_entities", Text: "^false$"}}},
	{Modules: "lxml", Via: "etree", Names: "iterparse", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, Unless: []flow.Condition{{At: "resolve_entities", Text: "^false$"}}},
	{Modules: "lxml", Via: "etree", Names: "parse fromstring XML", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes,
		Unless: []flow.Condition{{At: "1 parser"}}},
	{Modules: "lxml", Via: "etree", Names: "parse fromstring XML", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes,
		When: []flow.Condition{{At: "1 parser", Label: flow.LoadsEntities}}},
}}

var elementPathFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "elementpath", Names: "select iter_select", Sink: flow.XPath, Takes: "1 path"},
}}

var torchFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "torch", Via: fw.Direct, Names: "load", Sink: flow.Deserialize, Takes: "0 f", Unless: []flow.Condition{{At: "weights_only", Text: "^true$"}}},
}}

var numPyFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "numpy", Via: fw.Direct, Names: "load", Sink: flow.Deserialize, Takes: "0 file", When: []flow.Condition{{At: "allow_pickle", Text: "^true$"}}},
}}
