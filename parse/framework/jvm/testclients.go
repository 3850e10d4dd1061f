package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// testClients send requests to the application that is under test.
var testClients = []*fw.Framework{
	{Name: "Spring Test", Languages: both, Clients: []fw.Client{
		{Modules: "org.springframework.test.web org.springframework.restdocs", Local: true, Tables: "ValueSource", Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, Via: "MockMvcRequestBuilders RestDocumentationRequestBuilders MockMvc", URL: "0", Method: fw.Named},
			{Names: "multipart", Via: "MockMvcRequestBuilders MockMvc", URL: "0", Method: "POST"},
			{Names: "request", Via: "MockMvcRequestBuilders", URL: "1", Methods: "0"},
			{Names: "uri", Via: fw.LowerVerbs + " method", URL: "0", Method: fw.Chained},
		}},
		{Modules: "org.springframework.http", Local: true, Calls: []fw.ClientCall{
			{Names: fw.LowerVerbs, Via: "RequestEntity", URL: "0", Method: fw.Named, Builds: true},
		}},
		{Modules: "java.net", Local: true, Calls: []fw.ClientCall{
			{Names: "create", Via: "URI", Errand: fw.Reverses, URL: "0"},
			{Names: "URI", Errand: fw.Reverses, URL: "0"},
		}},
		{Modules: "org.springframework.boot.test.web.client org.springframework.boot.resttestclient", Local: true, Calls: []fw.ClientCall{
			{Names: "exchange execute", URL: "0", Methods: "1"},
			{Names: "getForObject getForEntity postForObject postForEntity postForLocation patchForObject put delete headForHeaders", URL: "0", Method: fw.Named},
		}},
	}},
	{Name: "REST Assured", Languages: both, Clients: []fw.Client{{Modules: "io.restassured", Local: true, Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs, Via: restAssuredSteps, URL: "0", Method: fw.Named},
	}}}},
}

// restAssuredSteps are what a request of REST Assured is sent on.
const restAssuredSteps fw.Words = `RestAssured RestAssuredMockMvc RequestSpecification given with when and spec all basic oauth2 port body accept
	contentType cookie cookies header headers param params queryParam queryParams pathParam pathParams formParam formParams multiPart`
