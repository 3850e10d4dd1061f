package c

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var curlFlows = &flow.Rules{Models: []flow.Model{
	{Names: "curl_easy_setopt", Sink: flow.Fetch, Takes: "2", When: []flow.Condition{{At: "1", Text: "CURLOPT_URL"}}},
	{Names: "curl_easy_setopt curl_easy_perform", Does: flow.Drops},
}}

var sqliteFlows = &flow.Rules{Models: []flow.Model{
	{Names: "sqlite3_mprintf", Does: flow.Passes, From: "0", Unless: []flow.Condition{{At: "0", Text: "%s"}}},
	{Names: "sqlite3_bind_text sqlite3_bind_blob", Does: flow.Drops},
}}

var libXMLFlows = &flow.Rules{Models: []flow.Model{
	{Names: "xmlReadMemory xmlReadDoc", Sink: flow.Deserialize, Takes: "0", When: []flow.Condition{{At: "last", Text: "NOENT|DTDLOAD|^…$"}}},
	{Names: "xmlReadMemory xmlReadDoc xmlParseMemory", Does: flow.Passes, From: "0"},
	{Names: "xmlReadFile xmlParseFile", Sink: flow.File, Takes: "0"},
	{Names: "xmlXPathEval xmlXPathEvalExpression", Sink: flow.XPath, Takes: "0"},
}}

var luaFlows = &flow.Rules{Models: []flow.Model{
	{Names: "luaL_dostring luaL_loadstring luaL_loadbuffer luaL_dofile", Sink: flow.Eval, Takes: "1"},
}}

// plainData describes the parsers that build no object of their input's choice.
func plainData(modules, names fw.Words) *flow.Rules {
	return &flow.Rules{Models: []flow.Model{{Modules: modules, Names: names, Does: flow.Passes}}}
}
