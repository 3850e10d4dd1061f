package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var nodeFlows = &flow.Rules{
	Failures: "err error",
	Members: []flow.Model{
		{Modules: "path", Via: "parse", Names: "base name ext", Cleans: flow.File},
		{Modules: "URL url", Names: "pathname", Cleans: flow.HTML},
		{Modules: "URL url", Names: "search", Cleans: flow.HTML | flow.URLs},
	},
	Globals: []flow.Global{{Modules: "process", Names: "argv env stdin", Holds: flow.LocalData}},
	Models: []flow.Model{
		{Modules: "child_process", Via: fw.Direct, Names: "exec execSync", Sink: flow.Exec, Takes: "0 1.env", Form: flow.AsWhole},
		{Modules: "child_process", Via: fw.Direct, Names: spawners, Sink: flow.Exec, Takes: "0 1", Form: flow.AsCommand, Unless: throughShell},
		{Modules: "child_process", Via: fw.Direct, Names: spawners, Sink: flow.Exec, Takes: "0 1", When: throughShell},
		{Modules: "fs fs-extra", Names: "rename renameSync copyFile copyFileSync cp cpSync symlink symlinkSync copy move copySync moveSync", Sink: flow.File, Takes: "0 1"},
		{Modules: "fs fs-extra", Sink: flow.File, Takes: "0",
			Names: "rm rmSync rmdir rmdirSync readdir readdirSync opendir opendirSync mkdir mkdirSync chmodSync chown chownSync truncate truncateSync"},
		{Modules: "url", Via: fw.Direct, Names: "format", Does: flow.Passes, From: "0.protocol 0.host 0.hostname 0.pathname", When: []flow.Condition{{At: "0.query"}}},
		{Modules: "fs", Names: "existsSync statSync lstatSync stat lstat access", Does: flow.Drops},
		{Modules: "http https", Via: fw.Direct, Names: "request get", Sink: flow.Fetch, Takes: "0 0.host 0.hostname", Form: flow.AsBody},
		{Modules: anyModule, Names: "require", Sink: flow.File, Takes: "0", Unless: onObject},
		{Modules: "process", Names: "exit", Does: flow.Halts},
		{Modules: "path", Names: "join normalize", Does: flow.Passes, Cleans: flow.File, When: flow.Rooted},
		{Modules: "path", Names: "join resolve", Does: flow.JoinsPaths, From: "0+", Cleans: flow.Canonical},
		{Modules: "path fs", Names: "normalize realpath realpathSync", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
		{Modules: "path", Names: "basename extname", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "util", Names: "format", Does: flow.Formats, Key: "0", From: "1+"},
		{Modules: "url", Names: "parse URL", Does: flow.Converts, From: "0"},
		{Modules: "querystring qs", Names: "stringify escape", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "crypto uuid", Names: "update digest v3 v5", Does: flow.Drops},
	},
}

const spawners fw.Words = "execFile execFileSync spawn spawnSync fork"

var throughShell = []flow.Condition{{At: "last.shell", Text: "^true$|sh"}}
