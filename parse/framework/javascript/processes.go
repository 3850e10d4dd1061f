package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// processes start other programs.
var processes = []*fw.Framework{
	{Name: "execa", Languages: scripts, Flows: execaFlows, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "execa", Via: fw.Direct, Names: "execa execaSync execaCommand $"}}},
	{Name: "ssh2", Languages: scripts, Flows: sshFlows},
	{Name: "simple-git", Languages: scripts, Flows: simpleGitFlows},
	{Name: "ShellJS", Languages: scripts, Flows: shellJSFlows, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "shelljs", Via: fw.Direct, Names: "exec"}}},
	{Name: "cross-spawn", Languages: scripts, Flows: crossSpawnFlows, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "cross-spawn", Via: fw.Direct, Names: "spawn cross-spawn"}}},
}
