package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// testClients send requests to the application that is under test.
var testClients = []*fw.Framework{
	{Name: "SuperTest", Languages: scripts, Clients: []fw.Client{{Modules: "supertest", Local: true, Tables: "each", Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs + " del", URL: "0", Method: fw.Named,
			Via: "() default agent SuperTest SuperAgentTest TestAgent Agent auth set use type accept"},
	}}}},
	{Name: "Chai HTTP", Languages: scripts, Clients: []fw.Client{{Modules: "chai chai-http", Local: true, Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs + " del", Via: "request execute agent keepOpen", URL: "0", Method: fw.Named},
	}}}},
	{Name: "Hono testing", Languages: scripts, Clients: []fw.Client{{Modules: "hono @hono/zod-openapi", Local: true, Calls: []fw.ClientCall{
		{Names: "request", URL: "0", Methods: "1.method", Method: "GET", Options: "1"},
	}}}},
	{Name: "Playwright", Languages: scripts, Clients: []fw.Client{{Modules: "@playwright/test", Local: true, Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs, Via: "request APIRequestContext newContext", URL: "0", Method: fw.Named, Follows: true},
	}}}},
	{Name: "light-my-request", Languages: scripts, Clients: []fw.Client{{Modules: "fastify @nestjs/platform-fastify @hapi/hapi", Local: true, Calls: []fw.ClientCall{
		{Names: "inject", URL: "0.url 0.path 0", Methods: "0.method", Method: "GET"},
	}}}},
}
