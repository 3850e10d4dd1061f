package python

import (
	"path"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

var djangoMiddleware = &fw.Framework{
	Name:      "Django middleware",
	Languages: python,
	Middlewares: []fw.Middlewares{{
		Modules: "django", Text: fw.DottedName, For: "Django Django-REST-Framework Django-Ninja", Project: djangoProject, Entries: "dispatch",
		Members: "__call__ __acall__ process_request process_view process_response process_exception process_template_response",
		Wraps: []fw.Wrap{
			{Variables: "MIDDLEWARE MIDDLEWARE_CLASSES", Reach: fw.Everywhere, Target: "0"},
			{Names: "login_required permission_required user_passes_test staff_member_required csrf_protect", On: fw.OnDeclaration},
			{Names: "user_passes_test", On: fw.OnDeclaration, Target: "0"},
			{Names: "method_decorator", On: fw.OnDeclaration, Target: "0 decorator", Only: "1 name"},
			{Bases: "LoginRequiredMixin PermissionRequiredMixin UserPassesTestMixin", Reach: fw.ItsClass},
			{Names: "login_not_required", On: fw.OnDeclaration, Skips: true, Group: "django.contrib.auth.middleware.LoginRequiredMiddleware"},
			{Names: "csrf_exempt", On: fw.OnDeclaration, Skips: true, Group: "django.middleware.csrf.CsrfViewMiddleware"},
			{Names: "register_converter", Reach: fw.Everywhere, Target: "0 converter", Converter: "1 type_name", Members: "to_python"},
			{Variables: "form_class", Reach: fw.ItsClass, Target: "0", Methods: "POST PUT", Members: "clean*"},
		},
	}},
}

// djangoProject returns the folder around the package that has the settings: site/ for site/config/settings/base.py.
func djangoProject(settings string) string {
	folder := path.Dir(settings)
	if strings.HasSuffix(folder, "settings") {
		folder = path.Dir(folder)
	}
	return strings.TrimPrefix(path.Dir(folder)+"/", "./")
}
