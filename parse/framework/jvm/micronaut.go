package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var micronaut = &fw.Framework{
	Name:      "Micronaut",
	Languages: both,
	Flows:     micronautFlows,
	APIs: []fw.API{{Modules: "io.micronaut.http.annotation io.micronaut.http.client.annotation", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "Controller", On: fw.OnClass, Role: fw.Narrows, Path: "0 value"},
		{Names: "Client", On: fw.OnClass, Role: fw.Disowns},
		{Names: fw.TitleVerbs, On: fw.OnFunction, Role: fw.Annotates, Path: "0 value uri uris", Method: fw.Named},
	}}},
}
