package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "JavaScriptCore", Languages: swift, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "JSContext", Via: fw.Direct, Names: "evaluateScript"}}},
	{Name: "WebKit", Languages: swift, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "WKWebView", Via: fw.Direct, Names: "evaluateJavaScript"}}},
}
