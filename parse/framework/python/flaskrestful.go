package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var flaskRESTful = &fw.Framework{
	Name:      "Flask-RESTful",
	Languages: python,
	Flows:     flaskRESTfulFlows,
	APIs: []fw.API{{Modules: "flask_restful flask_restx flask_restplus", Types: "Api Namespace", Rules: []fw.Rule{
		{Names: "Api", Role: fw.Makes, Path: "prefix", Parent: "0 app"},
		{Names: "Namespace", Role: fw.Makes, Path: "path 0 name"},
		{Names: "namespace", Role: fw.Derives, Path: "path 0 name"},
		{Names: "add_namespace", Trait: fw.OnlyRouters | fw.OverridesPath, Path: "path 1", Target: "0"},
		{Names: "add_resource", Path: "1+", Target: "0"},
		{Names: "route resource", On: fw.OnClass, Path: "0+"},
	}}},
	Views: fw.Views{Members: viewMethods},
}
