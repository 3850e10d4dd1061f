package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var thor = &fw.Framework{
	Name:      "Thor",
	Languages: ruby,
	Declarations: []fw.Declaration{
		{What: "command", Class: fw.Command, Names: "*", Exported: true, Bases: "Thor"},
	},
}
