package ruby

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var grape = &fw.Framework{
	Name:      "Grape",
	Languages: ruby,
	Macros: slices.Concat(
		fw.Words("get post put patch delete head options").Are(ir.MacroRule{Effect: ir.NamesHandler}),
		fw.Words("namespace resource resources group segment").Are(ir.MacroRule{Effect: ir.Groups}),
		[]ir.MacroRule{
			{Name: "route_param", Effect: ir.Groups, Word: func(name string, _ ir.Named) string { return ":" + name }},
			{Name: "prefix", Effect: ir.Prefixes},
			{Name: "version", Effect: ir.Prefixes, Word: versionSegment},
		},
	),
	APIs: []fw.API{{Modules: "Grape", Rules: []fw.Rule{
		{Names: fw.LowerVerbs, Via: "API Instance", Path: "0", Target: "&block", Method: fw.Named},
	}}},
}

// versionSegment returns a version, unless clients give it elsewhere than in the path.
func versionSegment(version string, named ir.Named) string {
	if using, given := named("using"); given && using != "path" {
		return ""
	}
	return version
}
