package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var newtonsoft = &fw.Framework{
	Name:      "Json.NET",
	Languages: csharp,
	Flows:     newtonsoftFlows,
	Prelude: `
-- Newtonsoft.Json.cs --
static class JsonConvert { public static T DeserializeObject<T>(params object[] a); public static string SerializeObject(params object[] a); }
`,
}
