package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "node-serialize", Languages: scripts, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "node-serialize", Via: fw.Direct, Names: "unserialize"}}},
	{Name: "serialize-to-js", Languages: scripts, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "serialize-to-js", Via: fw.Direct, Names: "deserialize"}}},
	{Name: "js-yaml", Languages: scripts, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "js-yaml", Via: fw.Direct, Names: "load loadAll"}}},
	{Name: "xpath.js", Languages: scripts, Flows: xpathFlows},
	{Name: "libxmljs", Languages: scripts, Flows: libXMLFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "libxmljs libxmljs2", Via: fw.Direct, Names: "parseXml parseXmlString"}}},
}
