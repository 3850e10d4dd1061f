package dotnet

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// testRunners name no Module, since a project's files seldom import theirs one by one.
var testRunners = []*fw.Framework{
	{
		Name: "NUnit", Languages: csharp, Macros: fw.Words("Test TestCase TestCaseSource TestFixture").Are(ir.MacroRule{Effect: ir.MarksTest}),
		Suite: &fw.Suite{TestMarks: "Test TestCase TestCaseSource", Around: fw.Constructor, AroundMarks: "SetUp TearDown OneTimeSetUp OneTimeTearDown", Sources: "TestCaseSource"},
	},
	{
		Name: "xUnit", Languages: csharp, Macros: fw.Words("Fact Theory").Are(ir.MacroRule{Effect: ir.MarksTest}),
		Suite: &fw.Suite{TestMarks: "Fact Theory", Around: lifetime, Sources: "MemberData", Helpers: "IClassFixture ClassData", HelperMembers: lifetime + " GetEnumerator"},
	},
	{
		Name: "MSTest", Languages: csharp, Macros: fw.Words("TestMethod DataTestMethod TestClass").Are(ir.MacroRule{Effect: ir.MarksTest}),
		Suite: &fw.Suite{TestMarks: "TestMethod DataTestMethod", Around: fw.Constructor, AroundMarks: "TestInitialize TestCleanup ClassInitialize ClassCleanup", Sources: "DynamicData"},
	},
}

const lifetime = fw.Constructor + " InitializeAsync Dispose DisposeAsync"
