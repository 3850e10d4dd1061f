package ruby

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var activeJob = &fw.Framework{
	Name:      "ActiveJob",
	Languages: ruby,
	Macros: slices.Concat(
		fw.Words("perform_later perform_now").Are(ir.MacroRule{Effect: ir.Defers, Target: "perform"}),
		fw.Words("set with").Are(ir.MacroRule{Effect: ir.Configures}),
	),
	Declarations: []fw.Declaration{
		{What: "job", Class: fw.Consumer, Names: "perform", Bases: "ApplicationJob ActiveJob.Base"},
	},
}
