package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var twig = &fw.Framework{
	Name:      "Twig",
	Languages: php,
	Sinks:     []fw.Sink{{Class: fw.RunsCode, Modules: "Twig", Via: "Environment .", Names: "createTemplate"}},
}
