package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// files touch files.
var files = []*fw.Framework{
	{Name: "fs-err", Languages: rust, Sinks: []fw.Sink{
		{Class: fw.TouchesFile, Modules: "fs_err", Via: ". File OpenOptions new read write create append truncate options", Names: "open read_to_string read_dir remove_file remove_dir remove_dir_all rename copy create_dir create_dir_all"},
		{Class: fw.TouchesFile, Modules: "fs_err", Via: fw.Direct, Names: "read write"},
		{Class: fw.TouchesFile, Modules: "fs_err", Via: "File", Names: "create"},
	}},
}
