package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var roslyn = &fw.Framework{
	Name:      "Roslyn",
	Languages: csharp,
	Sinks:     []fw.Sink{{Class: fw.RunsCode, Modules: "Microsoft.CodeAnalysis", Via: "CSharpScript", Names: "EvaluateAsync RunAsync"}},
}
