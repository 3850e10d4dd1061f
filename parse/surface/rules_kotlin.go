package surface

import "slices"

// kotlinRules are Java's, and those of the libraries that only Kotlin uses.
var kotlinRules = language{
	keys:  "kotlin",
	views: javaRules.views,
	libraries: slices.Concat(javaRules.libraries, []library{
		{framework: "Ktor", modules: "io.ktor.server.routing", types: "Route Routing", roots: "Routing", style: trimmed, rules: []rule{
			{names: "routing", via: direct, role: makes, trait: lends},
			{names: "route", role: derives, trait: lends, path: "0 path"},
			{names: "get post put patch delete head options", trait: optionalPath, method: named, path: "0 path", target: "last"},
			{names: "webSocket sse", trait: optionalPath, method: "GET", path: "0 path", target: "last"},
			{names: "authenticate rateLimit", role: derives, trait: lends},
		}},
	}),
	declarations: slices.Concat(javaRules.declarations, []declaration{
		{framework: "Android", what: "component", imports: "android androidx", bases: "*Fragment Application ContentProvider", names: "onCreate onStart onResume onActivityResult"},
		{framework: "gRPC", what: "method", bases: "*CoroutineImplBase", exported: true},
	}),
	sinks: slices.Concat(javaRules.sinks, []sink{
		{touchesFile, "kotlin.io java.io.File java.nio.file.Path", direct, "readText readBytes readLines writeText writeBytes appendText appendBytes " +
			"inputStream outputStream bufferedReader bufferedWriter forEachLine useLines copyTo deleteRecursively"},
		{connects, "java.net.URL", direct, "readText readBytes"},
		{connects, "io.ktor.client", ". HttpClient request", "get post put patch delete request submitForm"},
		{runsSQL, "org.jetbrains.exposed", "", "exec"},
	}),
}
