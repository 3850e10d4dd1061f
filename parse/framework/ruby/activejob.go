package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var activeJob = &fw.Framework{
	Name:      "ActiveJob",
	Languages: ruby,
	Declarations: []fw.Declaration{
		{What: "job", Class: fw.Consumer, Names: "perform", Bases: "ApplicationJob ActiveJob.Base"},
	},
}
