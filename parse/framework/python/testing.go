package python

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var testRunners = []*fw.Framework{
	{
		Name: "pytest", Languages: python,
		Macros: slices.Concat(
			fw.Words("fixture yield_fixture").Are(ir.MacroRule{Supply: ir.Supplies, Target: "autouse"}),
			fw.Words("usefixtures getfixturevalue").Are(ir.MacroRule{Supply: ir.Demands}),
			fw.Words("parametrize").Are(ir.MacroRule{Supply: ir.Fills, Target: "indirect"}),
			fw.Words("test*").Are(ir.MacroRule{Effect: ir.MarksTest}),
			fw.Words("conftest.py").Are(ir.MacroRule{Supply: ir.SharesSupplies}),
			fw.Words("pytest_plugins").Are(ir.MacroRule{Supply: ir.SharesSupplies}),
		),
		Suite: &fw.Suite{Tests: "test*", Around: "setup_method teardown_method setup_class teardown_class", Shared: "setup_module teardown_module", Loose: "setup_function teardown_function"},
	},
	{
		Name: "unittest", Languages: python,
		Macros: []ir.MacroRule{
			{Name: "patch", Supply: ir.Fills, Position: 1, Target: "new"},
			{Name: "object", Receiver: "patch", Supply: ir.Fills, Position: 2, Target: "new"},
		},
		Suite: &fw.Suite{
			Tests: "test*", Shared: "setUpModule tearDownModule",
			Around: "setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpTestData",
		},
	},
}
