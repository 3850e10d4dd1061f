package python

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

var flask = &fw.Framework{
	Name:      "Flask",
	Languages: python,
	Flows:     flaskFlows,
	APIs: []fw.API{{Modules: "flask quart apiflask flask_smorest", Types: "Flask Blueprint Quart APIFlask APIBlueprint Api", Roots: "Flask Quart", Presumed: "flask.Flask", Separator: ".", Rules: []fw.Rule{
		{Names: "Flask Quart APIFlask", Role: fw.Makes},
		{Names: "Blueprint APIBlueprint", Role: fw.Makes, Path: "url_prefix", Label: "0 name"},
		{Names: "register_blueprint", Trait: fw.OnlyRouters | fw.OverridesPath, Path: "url_prefix", Target: "0 blueprint"},
		{Names: "route websocket", On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "endpoint", Path: "0 rule", Methods: "methods", Method: "GET"},
		{Names: fw.LowerVerbs, On: fw.OnDeclaration, Trait: fw.SelfNamed, Label: "endpoint", Path: "0 rule", Method: fw.Named},
		{Names: "add_url_rule", Trait: fw.SelfNamed, Label: "1 endpoint", Path: "0 rule", Target: "view_func 2", Methods: "methods", Method: "GET"},
		{Names: "before_request after_request teardown_request teardown_appcontext errorhandler register_error_handler url_value_preprocessor", Role: fw.Installs, Target: "last"},
		{Names: "command", Via: "cli AppGroup group group()", On: fw.OnFunction, Role: fw.Serves, Class: fw.Command, What: "command", Path: "0"},
	}}},
	Middlewares: []fw.Middlewares{{Modules: "flask_login flask_jwt_extended flask_security flask_httpauth", Wraps: []fw.Wrap{
		{Names: "login_required fresh_login_required jwt_required auth_required roles_required roles_accepted", On: fw.OnDeclaration},
	}}, {Modules: "flask quart flask_restful flask_restx", For: "Flask-RESTful", Wraps: []fw.Wrap{
		{Names: "before_app_request after_app_request teardown_app_request app_errorhandler app_url_value_preprocessor", On: fw.OnFunction, Reach: fw.Everywhere, Target: fw.Subject},
		{Variables: "decorators method_decorators", Bases: "View MethodView Resource", Reach: fw.ItsClass, Target: "0", Members: "__call__"},
	}, Project: flaskProject}},
	Views: fw.Views{Members: viewMethods, Hooks: "dispatch_request"},
	Sinks: []fw.Sink{
		{Class: fw.RunsCode, Modules: "flask", Names: "render_template_string from_string"},
		{Class: fw.TouchesFile, Modules: "flask", Names: "send_file send_from_directory"},
	},
}

// flaskProject returns the top folder of a file, since a blueprint may lie anywhere below its application.
func flaskProject(file string) string { return file[:strings.IndexByte(file, '/')+1] }
