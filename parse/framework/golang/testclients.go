package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// submitters are the methods by which a test sends a request that it has built.
const submitters fw.Words = "ServeHTTP Do RoundTrip Test"

var httpTest = &fw.Framework{
	Name:      "httptest",
	Languages: golang,
	Clients: []fw.Client{{Modules: "net/http/httptest", Local: true, Calls: []fw.ClientCall{
		{Names: "NewRequest", Via: fw.Direct, URL: "1", Methods: "0", SentBy: submitters},
		{Names: "NewRequestWithContext", Via: fw.Direct, URL: "2", Methods: "1", SentBy: submitters},
		{Names: "Get Head Post PostForm", Via: "Client", URL: "0", Method: fw.Named},
	}}, {Modules: "github.com/gavv/httpexpect", Local: true, Calls: []fw.ClientCall{
		{Names: fw.UpperVerbs, URL: "0", Method: fw.Named},
	}}, {Modules: "github.com/stretchr/testify", Local: true, Calls: []fw.ClientCall{
		{Names: "HTTPSuccess HTTPError HTTPRedirect HTTPStatusCode HTTPBodyContains HTTPBodyNotContains", Via: "assert require", URL: "3", Methods: "2"},
	}}},
}
