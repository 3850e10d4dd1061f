package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// processes start other programs.
var processes = []*fw.Framework{
	{Name: "Paramiko", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "paramiko", Names: "exec_command"}}},
	{Name: "Fabric", Languages: python, Flows: fabricFlows},
	{Name: "GitPython", Languages: python, Flows: gitPythonFlows},
	{Name: "Pexpect", Languages: python, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "pexpect", Names: "spawn"}}},
}
