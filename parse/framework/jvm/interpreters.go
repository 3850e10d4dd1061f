package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "Groovy", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "groovy", Names: "eval evaluate parseClass"}}},
	{Name: "OGNL", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "ognl", Names: "parseExpression"}}},
	{Name: "MVEL", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "org.mvel2", Names: "eval"}}},
	{Name: "BeanShell", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "bsh", Names: "eval"}}},
}
