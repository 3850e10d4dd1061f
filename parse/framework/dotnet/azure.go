package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var azureFunctions = &fw.Framework{
	Name:      "Azure Functions",
	Languages: csharp,
	APIs: []fw.API{{Modules: "Microsoft.Azure", Rules: []fw.Rule{
		{Names: "FunctionAttribute FunctionNameAttribute", On: fw.OnFunction, Role: fw.Serves, What: "function", Path: "0"},
	}}},
}
