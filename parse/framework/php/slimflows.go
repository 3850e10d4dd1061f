package php

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

// slimFlows has the messages of PSR-7.
var slimFlows = &flow.Rules{
	Supplied: "response res handler",
	Request:  flow.Request{Open: "ServerRequestInterface ServerRequest RequestInterface", Except: "getAttribute getAttributes getProtocolVersion"},
	Models: []flow.Model{
		{Modules: anyModule, On: requests, Names: "withAttribute", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, On: "response res", Names: "write", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup},
		{Modules: anyModule, On: "response res", Names: "withHeader withAddedHeader", Sink: flow.Redirect, Takes: "1",
			When: []flow.Condition{{At: "0", Text: "^(?i)location$"}}},
		{Modules: anyModule, On: "response res", Names: "withHeader", Does: flow.SendsData,
			When: []flow.Condition{{At: "0", Text: "^(?i)content-type$"}, {At: "1", Text: flow.NotHTML}}},
		{Modules: anyModule, Names: "withRedirect", Sink: flow.Redirect, Takes: "0"},
		{Modules: anyModule, Names: "moveTo", Sink: flow.File, Takes: "0"},
		{Modules: anyModule, Names: "withJson withHeader withStatus urlFor pathFor", Does: flow.Drops},
		{Modules: `Laminas\Diactoros Zend\Diactoros`, Names: "HtmlResponse", Sink: flow.HTML, Takes: "0"},
		{Modules: `Laminas\Diactoros Zend\Diactoros`, Names: "RedirectResponse", Sink: flow.Redirect, Takes: "0"},
	},
}
