package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var httpServer = &fw.Framework{
	Name:      "HttpServer",
	Languages: both,
	Flows:     httpServerFlows,
	APIs: []fw.API{{Modules: "com.sun.net.httpserver", Rules: []fw.Rule{
		{Names: "createContext", Path: "0", Target: "1"},
	}}},
	Views: fw.Views{Members: "handle=ANY"},
}
