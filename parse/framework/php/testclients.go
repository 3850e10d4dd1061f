package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// testClients send requests to the application that is under test.
var testClients = []*fw.Framework{
	{Name: "Laravel testing", Languages: php, Clients: []fw.Client{
		{Modules: `Illuminate\Foundation\Testing Orchestra\Testbench Pest\Laravel`, Local: true, Presumed: pestTests, Calls: []fw.ClientCall{
			{Names: "get post put patch delete options head getJson postJson putJson patchJson deleteJson optionsJson", Via: laravelTests, URL: "0 $uri", Method: fw.Named, FollowVia: "followingRedirects"},
			{Names: "json call", Via: laravelTests, URL: "1 $uri", Methods: "0 $method"},
			{Names: "followRedirects", Errand: fw.Pursues},
		}},
		{Local: true, Calls: []fw.ClientCall{
			{Names: "route url action", Errand: fw.Reverses, URL: "0"},
			{Names: "redirect", Errand: fw.Redirects, URL: "0"},
			{Names: "to_route", Errand: fw.Redirects, URL: "0", ByName: true},
		}},
		{Modules: `Illuminate URL Redirect`, Local: true, Calls: []fw.ClientCall{
			{Names: "route signedRoute temporarySignedRoute action to", Via: "URL", Errand: fw.Reverses, URL: "0"},
			{Names: "route", Via: "Redirect Redirector", Errand: fw.Redirects, URL: "0", ByName: true},
			{Names: "to", Via: "Redirect Redirector", Errand: fw.Redirects, URL: "0"},
		}},
	}},
	{Name: "BrowserKit", Languages: php, Clients: []fw.Client{{Modules: `Symfony\Bundle\FrameworkBundle Symfony\Component\BrowserKit`, Local: true, Calls: []fw.ClientCall{
		{Names: "request jsonRequest xmlHttpRequest", URL: "1 $uri", Methods: "0 $method"},
	}}}},
}

const laravelTestCase = `Illuminate\Foundation\Testing\TestCase`

// pestTests are what stands for the test case in Pest.
var pestTests = map[string]string{fw.Self: laravelTestCase, "it": laravelTestCase, "test": laravelTestCase}

// laravelTests are a test, and those of its methods that return it.
const laravelTests fw.Words = `. TestCase MakesHttpRequests actingAs be from followingRedirects withHeader withHeaders withToken withBasicAuth
	withSession withCookie withCookies withUnencryptedCookie withServerVariables withMiddleware withoutMiddleware withoutExceptionHandling`
