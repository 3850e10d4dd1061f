package rust

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var standard = &fw.Framework{
	Name:        "Rust",
	Unnamed:     true,
	Languages:   rust,
	Flows:       standardFlows,
	Transparent: "unwrap() expect()",
	Marks:       []fw.Mark{{Kind: ir.ForeignExport, What: offered}},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "std::process", Via: "Command", Names: "new"},
		{Class: fw.TouchesFile, Modules: "std::fs", Via: ". File OpenOptions new read write create append truncate options", Names: "open read_to_string read_dir remove_file remove_dir remove_dir_all rename copy create_dir create_dir_all"},
		{Class: fw.TouchesFile, Modules: "std::fs", Via: fw.Direct, Names: "read write"},
		{Class: fw.TouchesFile, Modules: "std::fs", Via: "File", Names: "create"},
		{Class: fw.Connects, Modules: "std::net", Names: "connect connect_timeout"},
	},
	Reflection: fw.Reflection{
		Inert: "derive allow warn deny expect inline cold must_use doc cfg cfg_attr deprecated repr non_exhaustive track_caller macro_export",
	},
}
