package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// processes start other programs.
var processes = []*fw.Framework{
	{Name: "libc", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "libc", Names: "system execv execve execvp popen"}}},
	{Name: "nix", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "nix", Names: "system execv execve execvp popen"}}},
	{Name: "duct", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "duct", Names: "cmd"}}},
}
