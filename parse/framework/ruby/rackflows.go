package ruby

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

// rackFlows has what Rails, Sinatra and Grape give to every handler.
var rackFlows = &flow.Rules{
	Globals: []flow.Global{
		{Names: "params cookies", Holds: flow.RemoteData},
		{Names: "request", Holds: flow.TheRequest},
		{Names: "session", Holds: flow.TheSession},
		{Names: "flash", Holds: flow.TheFlash},
	},
	Request: flow.Request{
		Names: "env",
		Members: "params parameters query_parameters request_parameters GET POST body raw_post headers cookies referer referrer user_agent " +
			"query_string url original_url fullpath QUERY_STRING HTTP_REFERER HTTP_USER_AGENT rack.input",
		Paths: "path path_info PATH_INFO",
	},
	Models: []flow.Model{
		{Modules: "Rack", Names: "Request new", Does: flow.Reads, Source: flow.TheRequest, When: []flow.Condition{{At: "0", Text: "env$"}}},
	},
}
