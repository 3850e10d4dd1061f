package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var tokio = &fw.Framework{
	Name:      "Tokio",
	Unnamed:   true,
	Languages: rust,
	Prelude: `
-- tokio.rs --
pub mod sync {
    use std::ops::Guard;
    pub struct Mutex<T> {} impl<T> Mutex<T> { fn new(t: T) -> Mutex<T>; fn lock(&self) -> future<Guard<T>>; }
    pub struct RwLock<T> {} impl<T> RwLock<T> { fn new(t: T) -> RwLock<T>; fn read(&self) -> future<Guard<T>>; fn write(&self) -> future<Guard<T>>; }
}
`,
	APIs: []fw.API{asyncMain("tokio")},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "tokio::process", Via: "Command", Names: "new"},
		{Class: fw.TouchesFile, Modules: "tokio::fs", Via: ". File OpenOptions new read write create append truncate options", Names: "open read_to_string read_dir remove_file remove_dir remove_dir_all rename copy create_dir create_dir_all"},
		{Class: fw.TouchesFile, Modules: "tokio::fs", Via: fw.Direct, Names: "read write"},
		{Class: fw.TouchesFile, Modules: "tokio::fs", Via: "File", Names: "create"},
		{Class: fw.Connects, Modules: "tokio::net", Names: "connect connect_timeout"},
	},
}
