package jvm

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var groovyFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "groovy", Names: "evaluate parse parseClass run", Sink: flow.Eval, Takes: "0"},
	{Modules: "groovy", Via: "Eval", Names: "me x xy xyz", Sink: flow.Eval, Takes: "last"},
	{Modules: "groovy.text", Names: "createTemplate", Sink: flow.TemplateSource, Takes: "0"},
}}

var ognlFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "ognl org.apache.commons.ognl", Via: "Ognl", Names: "getValue setValue parseExpression", Sink: flow.Eval, Takes: "0"},
}}

var mvelFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.mvel2", Names: "eval evalToString evalToBoolean compileExpression compileTemplate", Sink: flow.Eval, Takes: "0"},
}}

var expressionFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "javax.el jakarta.el", Names: "createValueExpression createMethodExpression", Sink: flow.Eval, Takes: "1"},
	{Modules: "javax.el jakarta.el", Via: "ELProcessor", Names: "eval getValue setValue", Sink: flow.Eval, Takes: "0"},
	{Modules: "javax.validation jakarta.validation", Names: "buildConstraintViolationWithTemplate", Sink: flow.Eval, Takes: "0"},
	{Modules: "org.apache.commons.jexl2 org.apache.commons.jexl3", Names: "createExpression createScript", Sink: flow.Eval, Takes: "0"},
	{Modules: "org.graalvm.polyglot", Names: "eval", Sink: flow.Eval, Takes: "last"},
	{Modules: "org.mozilla.javascript", Names: "evaluateString", Sink: flow.Eval, Takes: "1"},
	{Modules: "org.python", Names: "exec eval", Sink: flow.Eval, Takes: "0"},
	{Modules: "com.ql.util.express com.googlecode.aviator", Names: "execute compile", Sink: flow.Eval, Takes: "0"},
}}

var freeMarkerFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "freemarker", Names: "Template putTemplate", Sink: flow.TemplateSource, Takes: "1"},
}}

var velocityFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.apache.velocity", Names: "evaluate", Sink: flow.TemplateSource, Takes: "3"},
	{Modules: "org.apache.velocity", Names: "putStringResource", Sink: flow.TemplateSource, Takes: "1"},
}}

var thymeleafFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.thymeleaf", Names: "process", Sink: flow.TemplateSource, Takes: "0"},
}}

var otherEngineFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "io.pebbletemplates com.mitchellbosecke.pebble com.github.jknack.handlebars", Sink: flow.TemplateSource, Takes: "0",
		Names: "getLiteralTemplate compileInline"},
	{Modules: "com.hubspot.jinjava", Names: "render renderForResult", Sink: flow.TemplateSource, Takes: "0"},
}}
