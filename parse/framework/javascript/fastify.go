package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var fastify = &fw.Framework{
	Name:      "Fastify",
	Languages: scripts,
	Flows:     fastifyFlows,
	APIs: []fw.API{{Modules: "fastify", Types: "() fastify FastifyInstance", Presumed: "fastify.FastifyInstance", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "fastify", Via: fw.Direct, Role: fw.Makes},
		{Names: "register", Role: fw.Derives, Trait: fw.Lends, Path: "1.prefix"},
		{Names: "addHook", Role: fw.Installs, Target: "1"},
		{Names: "route", Methods: "0.method", Path: "0.url 0.path", Target: "0.handler"},
		{Names: verbs, Method: fw.Named, Path: "0", Target: "1.handler last"},
	}}},
}
