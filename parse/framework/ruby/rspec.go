package ruby

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var rspec = &fw.Framework{
	Name:      "RSpec",
	Languages: ruby,
	Macros: slices.Concat(
		fw.Words("let let! subject subject!").Are(ir.MacroRule{Effect: ir.Memoizes, Target: "subject"}),
		fw.Words("describe context").Are(ir.MacroRule{Effect: ir.KeepsSelf}),
	),
}
