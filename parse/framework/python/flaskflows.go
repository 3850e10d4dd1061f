package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var flaskFlows = &flow.Rules{
	Request: flow.Request{
		Types:   "Request",
		Members: "json get_json data get_data stream files view_args",
		Texts: "args form values cookies headers query_string referrer user_agent url full_path authorization origin content_type access_route " +
			"QUERY_STRING HTTP_REFERER HTTP_USER_AGENT HTTP_COOKIE HTTP_X_FORWARDED_FOR",
		Within: "environ",
		Hosts:  "host host_url url_root root_url",
		Paths:  "path base_url",
	},
	Parameters: fromPath,
	Globals: []flow.Global{
		{Modules: "flask quart connexion", Names: "request", Holds: flow.TheRequest},
		{Modules: "flask quart", Names: "session", Holds: flow.TheSession},
		{Modules: "flask quart", Names: "g", Holds: flow.TheContext},
	},
	Returns: []flow.Model{{Sink: flow.HTML, Takes: "0 0.0", Form: flow.AsMarkup, Unless: []flow.Condition{{At: "0.2.Content-Type 0.1.Content-Type", Text: flow.NotHTML}}}},
	Models: []flow.Model{
		{Modules: "flask quart", Names: "render_template_string", Sink: flow.TemplateSource, Takes: "0 source"},
		{Modules: "flask quart", Names: "from_string", Sink: flow.TemplateSource, Takes: "0 source"},
		{Modules: "flask quart", Names: "send_file", Sink: flow.File, Takes: "0 path_or_file", Form: flow.AsMarkup},
		{Modules: "flask quart", Names: "send_from_directory", Sink: flow.File, Takes: "0 directory"},
		{Modules: "flask quart werkzeug", Names: "redirect", Sink: flow.Redirect, Takes: "0 location"},
		{Modules: "flask quart werkzeug", Names: "make_response Response", Sink: flow.HTML, Takes: "0 0.0 response", Form: flow.AsMarkup, Does: flow.Drops,
			Unless: []flow.Condition{{At: "mimetype content_type", Text: flow.NotHTML}, {At: "0.0"}}},
		{Modules: "flask quart werkzeug", Names: "make_response", Sink: flow.HTML, Takes: "0.0", Form: flow.AsMarkup, When: []flow.Condition{{At: "0.0"}}},
		{Modules: "flask quart", Names: "make_response Response render_template jsonify url_for flash stream_template", Does: flow.Drops},
		{Modules: "flask quart werkzeug", Names: "Response", Sink: flow.Redirect, Takes: "headers.Location", When: []flow.Condition{{At: "headers.Location"}}},
		{Modules: anyModule, On: responses, Names: "[Location]=", Sink: flow.Redirect, Takes: "0"},
		{Modules: "flask quart werkzeug", Names: "set_data", Sink: flow.HTML, Takes: "0", When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Modules: "flask quart werkzeug", Names: "abort", Does: flow.Halts},
		{Modules: "flask quart", Names: "get", Does: flow.Drops, When: []flow.Condition{{At: "type", Text: "^(int|float|bool)$"}}},
		{Modules: "flask werkzeug", Names: "secure_filename", Does: flow.Drops},
		{Modules: "flask werkzeug", Names: "safe_join", Does: flow.Passes, From: "0"},
		{Modules: "werkzeug flask", On: "f *file files upload* image* img *photo avatar", Names: "save", Sink: flow.File, Takes: "0 dst"},
		{Modules: "flask markupsafe jinja2", Names: "escape", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "flask markupsafe jinja2", Via: fw.Direct, Names: "Markup", Sink: flow.HTML, Takes: "0"},
	},
}

// responses is how the variables that hold a response, or its headers, are spelled.
const responses fw.Words = "*response resp res headers"
