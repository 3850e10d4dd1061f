package ruby

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var sidekiq = &fw.Framework{
	Name:      "Sidekiq",
	Languages: ruby,
	Macros: slices.Concat(
		fw.Words("perform_async perform_inline").Are(ir.MacroRule{Effect: ir.Defers, Target: "perform"}),
		fw.Words("perform_in perform_at").Are(ir.MacroRule{Effect: ir.Defers, Target: "perform", Position: 1}),
		fw.Words("set").Are(ir.MacroRule{Effect: ir.Configures}),
	),
	Declarations: []fw.Declaration{
		{What: "job", Class: fw.Consumer, Names: "perform", Bases: "Worker Job", Imports: "Sidekiq"},
	},
}
