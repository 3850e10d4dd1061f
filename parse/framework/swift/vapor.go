package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var vapor = &fw.Framework{
	Name:       "Vapor",
	Languages:  swift,
	Flows:      vaporFlows,
	Qualifiers: "Vapor",
	Prelude: `
-- Vapor.swift --
struct HTTPMethod {}
protocol RoutesBuilder {
  func get(_ path: Any..., use handler: (Request) -> Any)
  func post(_ path: Any..., use handler: (Request) -> Any)
  func put(_ path: Any..., use handler: (Request) -> Any)
  func patch(_ path: Any..., use handler: (Request) -> Any)
  func delete(_ path: Any..., use handler: (Request) -> Any)
  func on(_ method: HTTPMethod, _ path: Any..., body: Any = nil, use handler: (Request) -> Any)
  func grouped(_ path: Any...) -> RoutesBuilder
  func group(_ path: Any..., configure: (RoutesBuilder) -> Void)
}
class Application: RoutesBuilder { var routes: RoutesBuilder; var client: Client }
class Request { var content: ContentContainer; var query: ContentContainer; var client: Client }
protocol ContentContainer { func decode<T>(_ type: T.Type) -> T }
protocol Client {}
`,
	APIs: []fw.API{{Modules: "Vapor", Types: "Application RoutesBuilder", Roots: "Application RoutesBuilder", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "get post put patch delete", Trait: fw.Segmented, Method: fw.Named, Path: "0+", Target: "use last"},
		{Names: "on", Trait: fw.Segmented, Methods: "0", Path: "1+", Target: "use last"},
		{Names: "webSocket", Trait: fw.Segmented, Method: "GET", Path: "0+", Target: "onUpgrade last"},
		{Names: "grouped", Role: fw.Derives, Trait: fw.Segmented, Path: "0+"},
		{Names: "group", Role: fw.Derives, Trait: fw.Segmented | fw.Lends, Path: "0+"},
	}}},
	Sinks: []fw.Sink{{Class: fw.Connects, Modules: "Vapor.Client", Via: fw.Direct, Names: "get post put patch delete send"}},
}
