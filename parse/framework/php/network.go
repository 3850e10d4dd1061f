package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "Guzzle", Languages: php, Flows: guzzleFlows, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "GuzzleHttp", Via: ". Client ClientInterface", Names: "get post put patch delete request send sendRequest"}}},
	{Name: "MongoDB", Languages: php, Flows: mongoDBFlows},
	{Name: "PSR-18", Languages: php, Sinks: []fw.Sink{{Class: fw.Connects, Modules: `Psr\Http\Client`, Via: ". ClientInterface", Names: "sendRequest"}}},
}
