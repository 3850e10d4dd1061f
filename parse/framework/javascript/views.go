package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// serverViews goes by the usual names of a response, since the parameters of a handler seldom have types.
var serverViews = &fw.Framework{
	Name:      "Server-side views",
	Languages: scripts,
	Macros: []ir.MacroRule{
		{Name: "locals", Effect: ir.FillsTemplates},
		{Name: "render", Receiver: "res", Effect: ir.RendersView, Target: ".ejs"},
		{Name: "render", Receiver: "resp", Effect: ir.RendersView, Target: ".ejs"},
		{Name: "render", Receiver: "response", Effect: ir.RendersView, Target: ".ejs"},
		{Name: "render", Receiver: "app", Effect: ir.RendersView, Target: ".ejs"},
		{Name: "render", Receiver: "ctx", Effect: ir.RendersView, Target: ".ejs"},
		{Name: "view", Receiver: "reply", Effect: ir.RendersView, Target: ".ejs"},
		{Name: "renderFile", Receiver: "ejs", Effect: ir.RendersView, Target: ".ejs"},
	},
}
