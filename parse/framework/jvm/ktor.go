package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var ktor = &fw.Framework{
	Name:      "Ktor",
	Languages: kotlin,
	Flows:     ktorFlows,
	Prelude: `
-- io.ktor.server.routing.kt --
interface Route
interface Routing : Route
fun Object.routing(f: Routing.() -> Object): Routing
fun Route.route(path: Object, f: Route.() -> Object): Route
fun Route.authenticate(vararg names: Object, optional: Object = 0, f: Route.() -> Object): Route
fun Route.rateLimit(name: Object = 0, f: Route.() -> Object): Route
fun Route.get(path: Object = 0, f: () -> Object): Route
fun Route.post(path: Object = 0, f: () -> Object): Route
fun Route.put(path: Object = 0, f: () -> Object): Route
fun Route.patch(path: Object = 0, f: () -> Object): Route
fun Route.delete(path: Object = 0, f: () -> Object): Route
fun Route.head(path: Object = 0, f: () -> Object): Route
fun Route.options(path: Object = 0, f: () -> Object): Route
fun Route.webSocket(path: Object = 0, f: () -> Object): Route
fun Route.sse(path: Object = 0, f: () -> Object): Route
`,
	APIs: []fw.API{{Modules: "io.ktor.server.routing", Types: "Route Routing", Roots: "Routing", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "routing", Via: fw.Direct, Role: fw.Makes, Trait: fw.Lends},
		{Names: "route", Role: fw.Derives, Trait: fw.Lends, Path: "0 path"},
		{Names: "get post put patch delete head options", Trait: fw.OptionalPath, Method: fw.Named, Path: "0 path", Target: "last"},
		{Names: "webSocket sse", Trait: fw.OptionalPath, Method: "GET", Path: "0 path", Target: "last"},
		{Names: "authenticate rateLimit", Role: fw.Derives, Trait: fw.Lends},
	}}},
	Sinks: []fw.Sink{{Class: fw.Connects, Modules: "io.ktor.client", Via: ". HttpClient request", Names: "get post put patch delete request submitForm"}},
}
