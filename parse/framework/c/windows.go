package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var windows = &fw.Framework{
	Name:      "Windows",
	Languages: both,
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Names: "CreateProcess CreateProcessA CreateProcessW ShellExecute ShellExecuteA ShellExecuteW WinExec _popen _wsystem"},
		{Class: fw.RunsCode, Names: "LoadLibrary LoadLibraryA LoadLibraryW LoadLibraryExA LoadLibraryExW"},
		{Class: fw.TouchesFile, Names: "CreateFile CreateFileA CreateFileW"},
	},
}
