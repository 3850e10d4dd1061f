package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// standard is the language, and the C library beneath it.
var standard = &fw.Framework{
	Name:      "Swift",
	Unnamed:   true,
	Languages: swift,
	APIs: []fw.API{{Rules: []fw.Rule{
		{Names: "@main", On: fw.OnFunction, Role: fw.Serves, Class: fw.Server, What: "main of the program's type"},
		{Names: "_cdecl", On: fw.OnFunction, Role: fw.Serves, What: "function offered to another language"},
	}}},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Names: "system popen execv execve execvp posix_spawn posix_spawnp"},
		{Class: fw.RunsCode, Names: "dlopen"},
		{Class: fw.TouchesFile, Names: "fopen unlink"},
	},
}
