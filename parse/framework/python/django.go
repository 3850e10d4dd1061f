package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var django = &fw.Framework{
	Name:      "Django",
	Languages: python,
	APIs: []fw.API{
		{Modules: "django.urls django.conf.urls", Style: fw.Concatenated, Rules: []fw.Rule{
			{Names: "path re_path url", Role: fw.Makes, Path: "0 route regex", Target: "1 view"},
			{Names: "include", Role: fw.Makes, Trait: fw.OnlyRouters | fw.NamesModules, Target: "0 arg"},
		}},
		{Modules: "django.views.decorators.http", Rules: []fw.Rule{
			{Names: "require_GET require_POST", On: fw.OnFunction, Role: fw.Narrows, Method: fw.Named},
			{Names: "require_safe", On: fw.OnFunction, Role: fw.Narrows, Method: "GET HEAD"},
			{Names: "require_http_methods", On: fw.OnFunction, Role: fw.Narrows, Methods: "0 request_method_list", Method: "GET"},
		}},
	},
	// A URL configuration lists no entrypoints by itself: it is read where it is included.
	Exports: []fw.Export{
		{Names: "urlpatterns"},
	},
	Declarations: []fw.Declaration{
		{What: "management command", Class: fw.Command, Names: "handle handle_label handle_app_config", Under: "management/commands"},
	},
	Views: fw.Views{
		Members: viewMethods,
		Hooks:   "dispatch setup get_* form_* paginate_queryset render_to_response test_func has_permission handle_no_permission",
		Provided: []fw.Provision{
			{Bases: "TemplateView ListView DetailView RedirectView ArchiveIndexView", Members: "get"},
			{Bases: "FormView CreateView UpdateView DeleteView LoginView PasswordChangeView PasswordResetView PasswordResetConfirmView", Members: "get post"},
		},
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "django.db", Names: "execute executemany executescript execute_sql callproc raw extra RawSQL"},
		{Class: fw.RunsCode, Modules: "django.template", Names: "from_string Template"},
	},
}
