package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// options describes functions that take a URL and then options, or only options.
func options(names, via fw.Words) fw.ClientCall {
	return fw.ClientCall{Names: names, Via: via, URL: "0.url 0", Methods: "0.method 0.type 1.method 1.type", Options: "1", Method: "GET"}
}

var clients = []*fw.Framework{
	{Name: "ofetch", Languages: scripts, Clients: []fw.Client{
		{Modules: "ofetch ohmyfetch", Types: "$Fetch", Based: true, Calls: []fw.ClientCall{
			{Names: "create", Errand: fw.Creates, URL: "0.baseURL"}, options("ofetch $fetch $Fetch raw create()", ""),
		}},
		{Modules: "$fetch", Calls: []fw.ClientCall{{Names: "create", Errand: fw.Creates, URL: "0.baseURL"}, options("raw create()", "")}},
		{Calls: []fw.ClientCall{fetch("useLazyFetch")}},
		{Modules: "@vueuse/core", Calls: []fw.ClientCall{fetch("useFetch")}},
	}},
	{Name: "SWR", Languages: scripts, Clients: []fw.Client{{Modules: "swr", Based: true, Calls: []fw.ClientCall{ // a key is mostly a URL
		{Names: "swr default immutable", Via: fw.Direct, URL: "0", Method: "GET"},
	}}}},
	{Name: "openapi-fetch", Languages: scripts, Clients: []fw.Client{{Modules: "openapi-fetch", Based: true, Calls: []fw.ClientCall{
		{Names: fw.UpperVerbs, URL: "0", Method: fw.Named},
	}}}},
	{Name: "Unnamed clients", Languages: scripts, Clients: []fw.Client{{
		Modules: "http-client", Based: true, Receivers: "*api *axios *axiosinstance *http *httpclient *apiclient *request *requests *fetcher $ jquery",
		Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, URL: "0", Method: fw.Named}, {Names: "getJSON", URL: "0", Method: "GET"}, options("ajax request", ""),
		},
	}}},
}
