package c

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// libc is the language, its standard library and POSIX.
var libc = &fw.Framework{
	Name:      "C",
	Unnamed:   true,
	Languages: both,
	Flows:     libcFlows,
	Marks:     []fw.Mark{{Kind: ir.ForeignExport, What: "function exported from a library"}},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Names: "system popen execl execle execlp execv execve execvp execvpe fexecve posix_spawn posix_spawnp"},
		{Class: fw.RunsCode, Names: "dlopen"},
		{Class: fw.TouchesFile, Names: "fopen fopen64 freopen open open64 openat creat unlink unlinkat remove rename mkdir rmdir chmod chown symlink opendir"},
		{Class: fw.Connects, Names: "connect sendto getaddrinfo gethostbyname"},
	},
}

var stdcpp = &fw.Framework{
	Name:      "C++",
	Languages: cpp,
	Flows:     cppFlows,
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "std", Names: "system"},
		{Class: fw.TouchesFile, Modules: "std", Via: fw.Direct, Names: "fopen freopen rename ifstream ofstream fstream"},
		{Class: fw.TouchesFile, Modules: "std", Via: ". ifstream ofstream fstream", Names: "open"},
		{Class: fw.TouchesFile, Modules: "std::filesystem", Via: fw.Direct, Names: "remove remove_all rename copy copy_file create_directory create_directories create_symlink permissions"},
	},
}
