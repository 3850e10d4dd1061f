package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var twigFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Twig Twig_Environment", On: "*twig", Names: "createTemplate", Sink: flow.TemplateSource, Takes: "0"},
	{Modules: `Twig Twig_Environment Slim\Views`, On: "*twig view", Names: "render fetch load", Does: flow.Drops},
	{Modules: "Smarty", On: "*smarty", Names: "display fetch", Sink: flow.TemplateSource, Takes: "0", When: []flow.Condition{{At: "0", Text: "^(string|eval):"}}},
	{Modules: "Twig", Via: fw.Direct, Names: "Markup", Sink: flow.HTML, Takes: "0"},
}}
