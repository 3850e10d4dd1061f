package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// templates run templates that they are given as text.
var templates = []*fw.Framework{
	{Name: "Jinja", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "jinja2", Names: "from_string Template"}}},
	{Name: "Mako", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "mako.template", Names: "Template"}}},
}
