package ruby

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// integrationTests are the requests of Rails, of its request specs and of Rack::Test.
var integrationTests = &fw.Framework{
	Name:      "Rails testing",
	Languages: ruby,
	Clients: []fw.Client{
		{Modules: "ActionDispatch ActionController", Local: true, Spell: actionUnderTest, Formats: true, Suffixes: "_path _url", Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, Via: "IntegrationTest TestCase", URL: "0", Method: fw.Named},
			{Names: "visit", Via: "IntegrationTest SystemTestCase", URL: "0", Method: "GET", Follows: true},
			{Names: "process", Via: "IntegrationTest", URL: "1", Methods: "0"},
			{Names: "follow_redirect!", Errand: fw.Pursues},
		}},
		{Modules: "ActionController ApplicationController", Local: true, Calls: []fw.ClientCall{{Names: "redirect_to", Errand: fw.Redirects, URL: "0"}}},
		{Modules: "Rack", Local: true, Calls: []fw.ClientCall{{Names: fw.LowerVerbs, Via: "Methods", URL: "0", Method: fw.Named}}},
		{Local: true, Spell: actionUnderTest, Formats: true, Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, URL: "0", Method: fw.Named},
			{Names: "visit", URL: "0", Method: "GET", Follows: true},
			{Names: "follow_redirect!", Errand: fw.Pursues},
		}},
	},
}

// actionUnderTest reads `get :show` in the test of a controller.
func actionUnderTest(file, url string) string {
	if strings.Trim(url, "abcdefghijklmnopqrstuvwxyz_0123456789") != "" {
		return url
	}
	for _, folder := range [...]string{"/controllers/", "/functional/"} {
		_, below, _ := strings.Cut("/"+file, folder)
		if controller, _, found := strings.Cut(below, "_controller_"); found {
			return fw.URLOf(controller + "#" + url)
		}
	}
	return url
}
