package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var qt = &fw.Framework{
	Name:      "Qt",
	Languages: cpp,
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "QProcess", Via: fw.Direct, Names: "start startDetached execute"},
		{Class: fw.RunsSQL, Modules: "QSqlQuery", Names: "exec prepare", Text: "0"},
		{Class: fw.RunsCode, Modules: "QJSEngine QLibrary", Via: fw.Direct, Names: "evaluate load"},
		{Class: fw.TouchesFile, Modules: "QFile", Via: fw.Direct, Names: "open"},
	},
}
