package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// testClients send requests to the application that is under test.
var testClients = []*fw.Framework{
	{Name: "Django test client", Languages: python, Clients: []fw.Client{
		{Modules: "django.test django.contrib.staticfiles.testing rest_framework.test", Local: true, Presumed: pytestClients, Tables: "parametrize param", Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, Via: djangoClients, URL: "0 path url", Method: fw.Named, Follow: "follow follow_redirects"},
			{Names: "generic", Via: djangoClients, URL: "1 path", Methods: "0 method"},
			{Names: "assertRedirects", URL: "1 expected_url", Method: "GET", Unless: "fetch_redirect_response", Lands: true},
		}},
		{Modules: "django.urls django.shortcuts django.core.urlresolvers rest_framework.reverse", Local: true, Calls: []fw.ClientCall{
			{Names: "reverse reverse_lazy resolve_url", Errand: fw.Reverses, URL: "0"},
		}},
		{Modules: "django.http django.shortcuts", Local: true, Calls: []fw.ClientCall{
			{Names: "redirect HttpResponseRedirect HttpResponsePermanentRedirect", Errand: fw.Redirects, URL: "0 to redirect_to", ByName: true},
		}},
	}},
	{Name: "Flask test client", Languages: python, Clients: []fw.Client{{Modules: "flask quart apiflask werkzeug.test", Local: true, Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs, Via: flaskClients, URL: "0 path", Method: fw.Named, Follow: "follow_redirects"},
		{Names: "open", Via: flaskClients, URL: "0 path", Methods: "method", Method: "GET", Follow: "follow_redirects"},
		{Names: "redirect", Errand: fw.Redirects, URL: "0 location"},
		{Names: "url_for", Errand: fw.Reverses, URL: "0"},
	}}}},
	{Name: "Starlette test client", Languages: python, Clients: []fw.Client{{Modules: "fastapi starlette", Local: true, Calls: []fw.ClientCall{
		{Names: "TestClient", Errand: fw.Creates, URL: "base_url 1"},
		{Names: fw.LowerVerbs, Via: "TestClient", URL: "0 url", Method: fw.Named, Follow: "follow_redirects allow_redirects", Follows: true},
		{Names: "request stream", Via: "TestClient", URL: "1 url", Methods: "0 method"},
		{Names: "websocket_connect", Via: "TestClient", URL: "0 url", Method: "GET"},
		{Names: "RedirectResponse", Errand: fw.Redirects, URL: "0 url"},
		{Names: "url_path_for url_for", Errand: fw.Reverses, URL: "0"},
	}}}},
}

// pytestClients are the fixtures of pytest-django, and the test case that a mixin is for. The
// `client` of pytest-flask is called in the same way.
var pytestClients = map[string]string{
	"client": "django.test.Client", "admin_client": "django.test.Client", "async_client": "django.test.AsyncClient", fw.Self: "django.test.TestCase",
}

const (
	djangoClients fw.Words = "client async_client Client AsyncClient APIClient RequestsClient"
	flaskClients  fw.Words = "test_client FlaskClient QuartClient Client"
)
