package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var execaFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "execa", Via: fw.Direct, Names: "execa execaSync sync default", Sink: flow.Exec, Takes: "0 1", Form: flow.AsCommand, Unless: throughShell},
	{Modules: "execa", Via: fw.Direct, Names: "execa execaSync sync default", Sink: flow.Exec, Takes: "0 1", When: throughShell},
	{Modules: "execa", Via: fw.Direct, Names: "execaCommand execaCommandSync command commandSync shell", Sink: flow.Exec, Takes: "0"},
	{Modules: "execa", Via: fw.Direct, Names: "$", Does: flow.Drops},
}}

var shellJSFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "shelljs", Via: fw.Direct, Names: "cat cd cp mv rm mkdir ls", Sink: flow.File, Takes: "0+"},
}}

var crossSpawnFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "cross-spawn", Via: fw.Direct, Names: "spawn sync cross-spawn", Sink: flow.Exec, Takes: "0 1", Form: flow.AsCommand, Unless: throughShell},
	{Modules: "cross-spawn", Via: fw.Direct, Names: "spawn sync cross-spawn", Sink: flow.Exec, Takes: "0 1", When: throughShell},
}}

var sshFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "ssh2 node-ssh", Names: "exec execCommand", Sink: flow.Exec, Takes: "0"},
}}

var simpleGitFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "simple-git", Names: "clone mirror", Sink: flow.Fetch, Takes: "0"},
}}
