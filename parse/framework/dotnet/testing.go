package dotnet

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// testRunners name no Module, since a project's files seldom import theirs one by one.
var testRunners = []*fw.Framework{
	{Name: "NUnit", Languages: csharp, Macros: fw.Words("Test TestCase TestCaseSource TestFixture").Are(ir.MacroRule{Effect: ir.MarksTest})},
	{Name: "xUnit", Languages: csharp, Macros: fw.Words("Fact Theory").Are(ir.MacroRule{Effect: ir.MarksTest})},
	{Name: "MSTest", Languages: csharp, Macros: fw.Words("TestMethod DataTestMethod TestClass").Are(ir.MacroRule{Effect: ir.MarksTest})},
}
