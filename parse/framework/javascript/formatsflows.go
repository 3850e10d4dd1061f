package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var libXMLFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "libxmljs libxmljs2", Via: fw.Direct, Names: "parseXml parseXmlString parseXmlAsync", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		When: []flow.Condition{{At: "1.noent 1.replaceEntities 1.dtdload", Text: "^true$"}}},
	{Modules: "libxmljs libxmljs2", Via: fw.Direct, Names: "parseXml parseXmlString parseXmlAsync", Does: flow.Passes, From: "0"},
	{Modules: "libxmljs libxmljs2", Names: "get find", Sink: flow.XPath, Takes: "0"},
}}

var xpathFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "xpath", Names: "select select1 evaluate parse", Sink: flow.XPath, Takes: "0"},
}}
