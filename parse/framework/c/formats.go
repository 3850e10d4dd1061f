package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "libxml2", Languages: both, Flows: libXMLFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Names: "xmlReadMemory xmlReadFile xmlParseFile xmlParseMemory"}}},
	{Name: "Expat", Languages: both, Flows: plainData("", "XML_Parse"), Sinks: []fw.Sink{{Class: fw.Deserializes, Names: "XML_Parse"}}},
	{Name: "LibYAML", Languages: both, Flows: plainData("", "yaml_parser_load yaml_parser_parse"), Sinks: []fw.Sink{{Class: fw.Deserializes, Names: "yaml_parser_load yaml_parser_parse"}}},
	{Name: "yaml-cpp", Languages: cpp, Flows: plainData("YAML", "Load"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "YAML", Via: fw.Direct, Names: "Load LoadFile"}}},
}
