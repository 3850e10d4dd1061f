// Package ruby holds the frameworks of Ruby.
package ruby

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	rails,
	actionView,
	sinatra,
	grape,
	rack,
	sidekiq,
	activeJob,
	thor,
	rspec,
	minitest,
	grpc,
	integrationTests,
}, databases, formats, network)

const ruby fw.Words = "ruby"
