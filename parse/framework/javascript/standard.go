package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// standard is what every runtime has.
var standard = &fw.Framework{
	Name:        "JavaScript",
	Languages:   scripts,
	Transparent: "default",
	Flows:       standardFlows,
	Sinks: []fw.Sink{
		{Class: fw.RunsCode, Names: "eval Function"},
		{Class: fw.Connects, Names: "fetch WebSocket"},
	},
	Clients: []fw.Client{
		{Calls: []fw.ClientCall{fetch("fetch")}},
		{Modules: "window globalThis self", Calls: []fw.ClientCall{fetch("fetch")}},
	},
	Reflection: fw.Reflection{
		Takers: "register* use create* configure* *Plugin",
		Hooks: append([]fw.Convention{
			{Names: "*", Files: "*.config *.conf .*rc *.d *.stories *.story"},
			{Names: ".*", Files: "*.d"},
			{Names: "* .*", Under: "public"}, // it is served as it is
			{Names: "*", Within: "global"},
			{Names: "default", Files: "*_controller"},
			{Names: "up down seed _meta", Under: "migrations seeds seeders"},
		}, standardHooks...),
		Inert: "*Error",
	},
}

// fetch describes functions that are called like the standard one: `fetch(url, {method: "PUT"})`.
func fetch(names fw.Words) fw.ClientCall {
	return fw.ClientCall{Names: names, Via: fw.Direct, URL: "0", Methods: "1.method", Options: "1", Method: "GET"}
}
