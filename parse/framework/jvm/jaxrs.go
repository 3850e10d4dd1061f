package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var jaxRS = &fw.Framework{
	Name:       "JAX-RS",
	Languages:  both,
	Flows:      jaxRSFlows,
	Qualifiers: "jakarta",
	APIs: []fw.API{{Modules: "javax.ws.rs jakarta.ws.rs org.eclipse.microprofile.rest.client", Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "ApplicationPath", On: fw.OnClass, Role: fw.Rebases, Path: "0 value"},
		{Names: "RegisterRestClient", On: fw.OnClass, Role: fw.Disowns},
		{Names: "Path", On: fw.OnDeclaration, Role: fw.Narrows, Path: "0 value"},
		{Names: fw.UpperVerbs, On: fw.OnFunction, Role: fw.Annotates, Method: fw.Named},
	}}},
}
