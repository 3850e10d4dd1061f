package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var sidekiq = &fw.Framework{
	Name:      "Sidekiq",
	Languages: ruby,
	Declarations: []fw.Declaration{
		{What: "job", Class: fw.Consumer, Names: "perform", Bases: "Worker Job", Imports: "Sidekiq"},
	},
}
