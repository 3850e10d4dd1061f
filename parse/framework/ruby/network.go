package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// network reach the network.
var network = []*fw.Framework{
	{Name: "Faraday", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "Faraday", Names: fw.LowerVerbs + " request"}}},
	{Name: "HTTParty", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "HTTParty", Names: fw.LowerVerbs + " request"}}},
	{Name: "rest-client", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "RestClient", Names: fw.LowerVerbs + " request"}}},
	{Name: "Excon", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "Excon", Names: fw.LowerVerbs + " request"}}},
	{Name: "http.rb", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "HTTP", Names: fw.LowerVerbs + " request"}}},
	{Name: "Typhoeus", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "Typhoeus", Names: fw.LowerVerbs + " request"}}},
	{Name: "Net::SSH", Languages: ruby, Sinks: []fw.Sink{{Class: fw.Connects, Modules: "Net.SSH", Via: fw.Direct, Names: "start"}}},
}
