package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var clap = &fw.Framework{
	Name:      "clap",
	Languages: rust,
	Declarations: []fw.Declaration{
		{What: "command line", Class: fw.Command, Names: "main", Imports: "clap structopt"},
	},
}
