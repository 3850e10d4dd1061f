package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// processes start other programs.
var processes = []*fw.Framework{
	{Name: "Commons Exec", Languages: both, Flows: commonsExecFlows, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "org.apache.commons.exec", Names: "execute"}}},
	{Name: "JSch", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsCommand, Modules: "com.jcraft.jsch", Names: "setCommand"}}},
}
