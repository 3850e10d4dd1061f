package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "libcurl", Languages: both, Flows: curlFlows, Sinks: []fw.Sink{{Class: fw.Connects, Names: "curl_easy_perform"}}},
	{Name: "Asio", Languages: cpp, Qualifiers: "asio", Sinks: []fw.Sink{{Class: fw.Connects, Modules: "asio", Names: "connect async_connect"}}},
	{Name: "cpr", Languages: cpp, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "cpr", Via: fw.Direct, Names: "Get Post Put Patch Delete Head"}}},
	{Name: "cpp-httplib", Languages: cpp, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "httplib", Via: "Client SSLClient", Names: "Get Post Put Patch Delete Head"}}},
}
