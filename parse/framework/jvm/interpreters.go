package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "Groovy", Languages: both, Flows: groovyFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "groovy", Names: "eval evaluate parseClass"}}},
	{Name: "OGNL", Languages: both, Flows: ognlFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "ognl", Names: "parseExpression"}}},
	{Name: "MVEL", Languages: both, Flows: mvelFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "org.mvel2", Names: "eval"}}},
	{Name: "Expression languages", Languages: both, Flows: expressionFlows},
	{Name: "FreeMarker", Languages: both, Flows: freeMarkerFlows},
	{Name: "Velocity", Languages: both, Flows: velocityFlows},
	{Name: "Thymeleaf", Languages: both, Flows: thymeleafFlows},
	{Name: "Other template engines", Languages: both, Flows: otherEngineFlows},
	{Name: "BeanShell", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "bsh", Names: "eval"}}},
}
