package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var django = &fw.Framework{
	Name:      "Django",
	Languages: python,
	Flows:     djangoFlows,
	Prelude: `
-- django.conf.pyi --
class settings: __mirror__ = "settings"
-- django.test.pyi --
from typing import Unpack
from django.conf import settings
def override_settings(**names: Unpack[settings]): ...
-- django.test.utils.pyi --
from django.test import override_settings
`,
	APIs: []fw.API{
		{Modules: "django.urls django.conf.urls", Style: fw.Concatenated, Separator: ":", Rules: []fw.Rule{
			{Names: "path re_path url", Role: fw.Makes, Path: "0 route regex", Target: "1 view", Label: "name 3"},
			{Names: "include", Role: fw.Makes, Trait: fw.OnlyRouters | fw.NamesModules, Target: "0 arg", Label: "namespace 1 0.1", Member: "app_name"},
		}},
		{Modules: "django.views.decorators.http", Rules: []fw.Rule{
			{Names: "require_GET require_POST", On: fw.OnFunction, Role: fw.Narrows, Method: fw.Named},
			{Names: "require_safe", On: fw.OnFunction, Role: fw.Narrows, Method: "GET HEAD"},
			{Names: "require_http_methods", On: fw.OnFunction, Role: fw.Narrows, Methods: "0 request_method_list", Method: "GET"},
		}},
	},
	// A URL configuration lists no entrypoints by itself: it is read where it is included.
	Exports: []fw.Export{
		{Names: "urlpatterns app_name"},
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
	Wirings: []fw.Wiring{{
		Via: fw.Event, Channel: "Django signal", Modules: "django", Makers: "Signal ModelSignal", Types: "Signal ModelSignal",
		Offers: []fw.End{
			{Names: "receiver", On: fw.OnFunction, Key: fw.Key{Object: "0 signal"}},
			{Names: "connect", On: fw.InCall, Key: fw.Key{Object: fw.Receiver}, Target: "0 receiver"},
		},
		Asks: []fw.End{{Names: "send send_robust asend asend_robust", Via: "Signal ModelSignal", On: fw.InCall, Key: fw.Key{Object: fw.Receiver}}},
	},
		modelSignal("Django save", "pre_save post_save", "save asave create acreate get_or_create update_or_create"),
		modelSignal("Django delete", "pre_delete post_delete", "delete adelete"),
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsCode, Modules: "django.template", Names: "from_string Template"},
	},
	Reflection: fw.Reflection{
		Hooks: append([]fw.Convention{
			{Names: ".save_base .delete .full_clean .validate_* .natural_key .from_db " +
				".refresh_from_db .get_deferred_fields", Bases: "Model"},
			{Names: "Command", Under: "management/commands"},
			{Names: "Migration", Under: "migrations"},
			{Names: "*", Bases: "AppConfig"},
			{Names: "urlpatterns app_name handler4* handler500 application register default_app_config"},
			{Names: "*", Files: "*settings gunicorn*"},
			{Names: "*", Under: "settings"},
			{Names: ".process_request .process_view .process_exception .process_response .process_template_response .sync_capable .async_capable"},
			{Names: ".authenticate .get_user .has_perm .has_module_perms .db_for_read .db_for_write .allow_relation .allow_migrate"},
			{Names: ".regex .to_python .to_url"},
		}, djangoHooks...),
		Inert: "login_required permission_required user_passes_test csrf_exempt require_* never_cache cache_control cache_page atomic " +
			"method_decorator sensitive_*",
		Known: "django.db.models*.Model",
	},
}
