package ruby

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var sinatra = &fw.Framework{
	Name:      "Sinatra",
	Languages: ruby,
	Flows:     sinatraFlows,
	Macros: slices.Concat(
		fw.Words("get post put patch delete head options").Are(ir.MacroRule{Effect: ir.NamesHandler, Target: "Sinatra::Application"}),
		fw.Words("namespace").Are(ir.MacroRule{Effect: ir.Groups}),
		fw.Words("configure").Are(ir.MacroRule{Effect: ir.KeepsSelf}),
	),
	APIs: []fw.API{{Modules: "Sinatra", Rules: []fw.Rule{
		{Names: fw.LowerVerbs, Via: "Base Application", Path: "0", Target: "&block", Method: fw.Named},
	}}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: "Sinatra", Names: "send_file"}},
}
