package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// processes start other programs.
var processes = []*fw.Framework{
	{Name: "x/sys", Languages: golang, Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "golang.org/x/sys/execabs", Via: fw.Direct, Names: "Command CommandContext Cmd"},
		{Class: fw.RunsCommand, Modules: "golang.org/x/sys/unix", Via: fw.Direct, Names: "StartProcess Exec ForkExec"},
	}},
	{Name: "x/crypto/ssh", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "golang.org/x/crypto/ssh", Via: "Session NewSession", Names: "Run Start Output CombinedOutput"}}},
}
