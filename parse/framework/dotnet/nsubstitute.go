package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var nSubstitute = &fw.Framework{
	Name:      "NSubstitute",
	Languages: csharp,
	Matchers:  "Received DidNotReceive ReceivedWithAnyArgs Any Is",
	Prelude: `
-- NSubstitute.cs --
static class Substitute { public static T For<T>(params object[] a); }
static class SubstituteExtensions { public static T Received<T>(this T s, params int[] a); public static T DidNotReceive<T>(this T s); }
`,
}
