package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var moq = &fw.Framework{
	Name:      "Moq",
	Languages: csharp,
	Matchers:  "IsAny Is IsNotNull",
	Prelude: `
-- Moq.cs --
class Mock<T> { public T Object; public object Setup(Action<T> f); public object SetupGet(Action<T> f); public void Verify(Action<T> f, params object[] a); }
`,
}
