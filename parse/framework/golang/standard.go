package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// standard is the standard library, but for net/http.
var standard = &fw.Framework{
	Name:                 "Go",
	HandlersTakeRequests: true,
	Languages:            golang,
	Flows:                standardFlows,
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "os/exec", Via: fw.Direct, Names: "Command CommandContext Cmd"},
		{Class: fw.RunsCommand, Modules: "os syscall", Via: fw.Direct, Names: "StartProcess Exec ForkExec"},
		{Class: fw.RunsSQL, Modules: "database/sql", Names: statements, Text: "0"},
		{Class: fw.RunsSQL, Modules: "database/sql", Names: contextStatements, Text: "1"},
		{Class: fw.RunsCode, Modules: "plugin", Via: fw.Direct, Names: "Open"},
		{Class: fw.RunsCode, Modules: "text/template html/template", Names: "Parse"},
		{Class: fw.Deserializes, Modules: "encoding/gob encoding/xml", Names: "Unmarshal Decode"},
		{Class: fw.TouchesFile, Modules: "os io/ioutil", Via: fw.Direct, Names: "Open OpenFile Create ReadFile WriteFile ReadDir Remove RemoveAll Rename Mkdir MkdirAll Chmod Chown Symlink Link Truncate"},
		{Class: fw.Connects, Modules: "net crypto/tls net/smtp", Via: ". Dialer", Names: "Dial DialContext DialTimeout DialTCP DialUDP DialWithDialer SendMail"},
	},
	Reflection: fw.Reflection{
		Takers: "New* Register* Set* Add* With* Use*",
		Hooks:  standardHooks,
	},
}
