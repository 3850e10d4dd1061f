package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var flaskRESTfulFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "flask_restful flask_restx flask_restplus", Names: "parse_args", Does: flow.Reads, Source: flow.RemoteText},
	{Modules: "flask_restful flask_restx flask_restplus", Names: "abort", Does: flow.Halts},
}}

// wtForms has Flask-WTF, whose forms read the request unasked.
var wtForms = &fw.Framework{Name: "WTForms", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
	{Modules: "flask_wtf", Names: "validate_on_submit validate is_submitted", Does: flow.Reads, Source: flow.RemoteText, Into: "@"},
}}}
