// Package jvm holds the frameworks of Java and Kotlin.
package jvm

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	jdk,
	kotlinStandard,
	httpServer,
	spring,
	webFlux,
	jaxRS,
	micronaut,
	servlet,
	webSocket,
	javalin,
	ktor,
	mcp,
	grpc,
	lambda,
	android,
	coroutines,
	guava,
	lombok,
	junit,
	junit3,
	mockito,
	persistence,
}, escapers, brokers, testClients, databases, interpreters, formats, processes, network)

const both, kotlin fw.Words = "java kotlin", "kotlin"
