package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var asyncStd = &fw.Framework{
	Name:      "async-std",
	Unnamed:   true,
	Languages: rust,
	APIs:      []fw.API{asyncMain("async_std")},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "async_std::process", Via: "Command", Names: "new"},
		{Class: fw.TouchesFile, Modules: "async_std::fs", Via: ". File OpenOptions new read write create append truncate options", Names: "open read_to_string read_dir remove_file remove_dir remove_dir_all rename copy create_dir create_dir_all"},
		{Class: fw.TouchesFile, Modules: "async_std::fs", Via: fw.Direct, Names: "read write"},
		{Class: fw.TouchesFile, Modules: "async_std::fs", Via: "File", Names: "create"},
		{Class: fw.Connects, Modules: "async_std::net", Names: "connect connect_timeout"},
	},
}
