package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var djangoFlows = &flow.Rules{
	Records: "Model AbstractUser AbstractBaseUser",
	Request: flow.Request{
		Types:   "HttpRequest WSGIRequest ASGIRequest",
		Members: "body FILES data read readline readlines",
		Texts:   "GET POST COOKIES META query_params",
		Own:     "kwargs",
		Hosts:   "get_host",
		Paths:   "path_info get_full_path get_full_path_info",
	},
	Parameters: fromPath,
	Models: []flow.Model{
		{Modules: "django", Names: "redirect HttpResponseRedirect HttpResponsePermanentRedirect", Sink: flow.Redirect, Takes: "0 to redirect_to", Form: flow.AsMarkup},
		{Modules: "django", Names: "HttpResponse HttpResponseBadRequest HttpResponseNotFound HttpResponseForbidden HttpResponseServerError StreamingHttpResponse",
			Sink: flow.HTML, Takes: "0 content", Form: flow.AsMarkup, Unless: []flow.Condition{{At: "1 content_type", Text: flow.NotHTML + `|^[\w.()]*$`}}},
		{Modules: "django", Names: "mark_safe SafeString format_html", Sink: flow.HTML, Takes: "0"},
		{Modules: "django", Names: "Template from_string", Sink: flow.TemplateSource, Takes: "0"},
		{Modules: "django", Names: "HttpResponse JsonResponse FileResponse render TemplateResponse reverse reverse_lazy resolve_url " +
			"get_object_or_404 get_list_or_404 authenticate login get_user get_current_site get_valid_filename format_html_join Paginator", Does: flow.Drops},
		{Modules: "django", Names: "render_to_string", Does: flow.RendersText},
		{Modules: "django", Names: "escape conditional_escape escapejs", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "django", Names: "urlencode", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "django", Names: "safe_join", Does: flow.Passes, From: "0"},
		{Modules: "django", Names: "url_has_allowed_host_and_scheme is_safe_url", Does: flow.Proves, From: "0 url", Cleans: flow.Redirect},
		{Modules: "django.db", Names: "create get_or_create update_or_create update acreate aupdate", Does: flow.Saves, From: "* defaults"},
		{Modules: anyModule, Names: "build_absolute_uri", Does: flow.Passes, From: "0"},
		{Modules: "django.db", Names: "extra", Sink: flow.SQL, Takes: "0 1 3 4 select where tables order_by", Form: flow.AsWhole},
		{Modules: "django.db", Names: "Func", Sink: flow.SQL, Takes: "template function"},
		{Modules: "django.core.files", Via: "FileSystemStorage default_storage", Names: "save generate_filename get_available_name url", Does: flow.Drops},
		{Modules: "django", Names: "get_valid_name get_random_string make_password urlsafe_base64_encode", Does: flow.Drops},
		{Modules: "django", Names: "strip_tags json_script", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "django", Names: "linebreaks", Does: flow.Passes, From: "0", Cleans: flow.HTML, When: []flow.Condition{{At: "1 autoescape", Text: "^true$"}}},
		{Modules: "django", Names: "linebreaks", Does: flow.Passes, From: "0"},
		{Modules: "django", Names: "validate_slug validate_ipv4_address validate_ipv46_address validate_integer", Does: flow.Asserts, From: "0", Cleans: flow.EveryHarm},
	},
}
