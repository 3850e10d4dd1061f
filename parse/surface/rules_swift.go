package surface

var swiftRules = language{
	keys: "swift",
	libraries: []library{
		{framework: "Vapor", modules: "Vapor", types: "Application RoutesBuilder", roots: "Application RoutesBuilder", style: trimmed, rules: []rule{
			{names: "get post put patch delete", trait: segmented, method: named, path: "0+", target: "use last"},
			{names: "on", trait: segmented, methods: "0", path: "1+", target: "use last"},
			{names: "webSocket", trait: segmented, method: "GET", path: "0+", target: "onUpgrade last"},
			{names: "grouped", role: derives, trait: segmented, path: "0+"},
			{names: "group", role: derives, trait: segmented | lends, path: "0+"},
		}},
		{rules: []rule{
			{names: "@main", on: onFunction, role: serves, class: server, what: "main of the program's type"},
			{names: "_cdecl", on: onFunction, role: serves, what: "function offered to another language"},
		}},
	},
	declarations: []declaration{
		{framework: "SwiftUI", what: "app", class: server, imports: "SwiftUI", bases: "App", names: "body"},
		{framework: "ArgumentParser", what: "command", class: command, bases: "ParsableCommand AsyncParsableCommand", names: "run"},
		{framework: "UIKit", what: "application delegate", bases: "UIApplicationDelegate", names: "application"},
	},
	sinks: []sink{
		{runsCommand, "Foundation.Process", direct, "run launch launchedProcess"},
		{runsCommand, "", "", "system popen execv execve execvp posix_spawn posix_spawnp"},
		{runsSQL, "", "", "sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3"},
		{runsSQL, "SQLDatabase", direct, "raw"},
		{runsCode, "JSContext WKWebView", direct, "evaluateScript evaluateJavaScript"},
		{runsCode, "Foundation", direct, "NSExpression"},
		{runsCode, "", "", "dlopen"},
		{deserializes, "Foundation.NSKeyedUnarchiver", direct, "unarchiveObject unarchiveTopLevelObjectWithData unarchivedObject"},
		{deserializes, "Foundation", direct, "XMLParser"},
		{touchesFile, "Foundation.FileManager", direct, "removeItem moveItem copyItem createFile createDirectory contents contentsOfDirectory createSymbolicLink"},
		{touchesFile, "Foundation", direct, "FileHandle"},
		{touchesFile, "Foundation.Data", direct, "write"},
		{touchesFile, "", "", "fopen unlink"},
		{connects, "Foundation.URLSession", direct, "data dataTask upload uploadTask download downloadTask bytes webSocketTask"},
		{connects, "Vapor.Client", direct, "get post put patch delete send"},
	},
}
