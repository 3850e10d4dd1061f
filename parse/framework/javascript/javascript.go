// Package javascript holds the frameworks of JavaScript and TypeScript.
package javascript

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	node,
	deno,
	bun,
	npm,
	express,
	koa,
	fastify,
	hono,
	hapi,
	nestJS,
	graphQL,
	trpc,
	socketIO,
	webSockets,
	electron,
	commander,
	bullMQ,
	mcp,
	nextJS,
	medusa,
	svelteKit,
	remix,
	nuxt,
	workers,
	lambda,
	react,
	angular,
	serverViews,
	vue,
	pinia,
	vuex,
	reduxToolkit,
	svelte,
	astro,
	zustand,
	queries,
	bundlers,
	axios,
	ky,
	got,
	nodeFetch,
	crossFetch,
	isomorphicFetch,
	undici,
	grpc,
	testRunners,
}, escapers, brokers, testClients, clients, network, databases, processes, interpreters, formats, files)

const scripts fw.Words = "javascript typescript"

// verbs are the methods by which most routers add a route.
const verbs = fw.LowerVerbs + " del all"
