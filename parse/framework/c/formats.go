package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "libxml2", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Names: "xmlReadMemory xmlReadFile xmlParseFile xmlParseMemory"}}},
	{Name: "Expat", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Names: "XML_Parse"}}},
	{Name: "LibYAML", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Names: "yaml_parser_load yaml_parser_parse"}}},
	{Name: "yaml-cpp", Languages: cpp, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "YAML", Via: fw.Direct, Names: "Load LoadFile"}}},
}
