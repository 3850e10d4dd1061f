package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var libFuzzer = &fw.Framework{
	Name:      "libFuzzer",
	Languages: both,
	Declarations: []fw.Declaration{
		{What: "target", Names: "LLVMFuzzerTestOneInput"},
	},
}
