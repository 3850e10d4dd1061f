// Package golang holds the frameworks of Go.
package golang

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	netHTTP,
	templates,
	gin,
	echo,
	chi,
	gorillaMux,
	fiber,
	httpRouter,
	beego,
	macaron,
	flamego,
	cobra,
	urfaveCLI,
	lambda,
	mcp,
	connect,
	grpc,
	httpTest,
}, escapers, testRunners, brokers, databases, interpreters, formats, processes, network)

const golang fw.Words = "go"
