package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var testRunners = []*fw.Framework{
	{Name: "go test", Languages: golang, Suite: &fw.Suite{Tests: "Test* Benchmark* Fuzz* Example*", Shared: "TestMain"}},
	{
		Name: "testify", Languages: golang,
		Suite: &fw.Suite{Tests: "Test*", Around: "SetupSuite SetupTest BeforeTest SetupSubTest TearDownSubTest AfterTest TearDownTest TearDownSuite"},
		Reflection: fw.Reflection{Hooks: []fw.Convention{
			{Names: ".Test*", Files: "*_test", RunBy: []fw.Handover{{Modules: "github.com/stretchr/testify/suite", Calls: "Run", Via: fw.Direct, Of: "1"}}},
		}},
	},
}
