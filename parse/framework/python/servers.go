package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// servers take requests, and have no table of routes.
var servers = []*fw.Framework{
	{
		Name: "http.server", Languages: python,
		Declarations: []fw.Declaration{{What: "request handler", Names: "do_[A-Z]*", Bases: "*HTTPRequestHandler", Imports: "http.server http BaseHTTPServer SimpleHTTPServer"}},
		Flows: &flow.Rules{
			Request: flow.Request{Own: "path headers rfile requestline"},
			Models: []flow.Model{
				{Modules: anyModule, On: "wfile", Names: "write", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup},
				{Modules: anyModule, Names: "send_header", Sink: flow.Redirect, Takes: "1", When: []flow.Condition{{At: "0", Text: "^(?i)location$"}}},
				{Modules: anyModule, Names: "send_header", Does: flow.SendsData, When: []flow.Condition{{At: "0", Text: "^(?i)content-type$"}, {At: "1", Text: flow.NotHTML}}},
			},
		},
	},
	{
		Name: "CherryPy", Languages: python,
		APIs: []fw.API{{Modules: "cherrypy", Rules: []fw.Rule{{Names: "expose", On: fw.OnFunction, Role: fw.Serves, What: "page handler"}}}},
		Flows: &flow.Rules{
			Globals: []flow.Global{{Modules: "cherrypy", Names: "request", Holds: flow.TheRequest}, {Modules: "cherrypy", Names: "session", Holds: flow.TheSession}},
			Returns: []flow.Model{{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "0", Text: "."}}}},
			Models: []flow.Model{
				{Modules: "cherrypy", Names: "HTTPRedirect", Sink: flow.Redirect, Takes: "0 urls"},
				{Modules: "cherrypy", Names: "serve_file serve_download", Sink: flow.File, Takes: "0 path"},
			},
		},
	},
	{
		Name: "Flask-SocketIO", Languages: python,
		APIs: []fw.API{{Modules: "flask_socketio", Types: "SocketIO", Rules: []fw.Rule{{Names: "on event", On: fw.OnFunction, Role: fw.Serves, What: "event", Path: "0"}}}},
	},
}
