package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "Nokogiri", Languages: ruby, Flows: nokogiriFlows},
	{Name: "Commonmarker", Languages: ruby, Flows: commonmarkerFlows},
	{Name: "RQRCode", Languages: ruby, Flows: qrCodeFlows},
	{Name: "Oj", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "Oj", Via: fw.Direct, Names: "load load_file object_load"}}},
}
