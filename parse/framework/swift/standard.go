package swift

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// standard is the language, and the C library beneath it.
var standard = &fw.Framework{
	Name:      "Swift",
	Unnamed:   true,
	Languages: swift,
	Marks: []fw.Mark{
		{Kind: ir.ProgramStart, Class: fw.Server, What: "main of the program's type"},
		{Kind: ir.ForeignExport, What: "function offered to another language"},
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Names: "system popen execv execve execvp posix_spawn posix_spawnp"},
		{Class: fw.RunsCode, Names: "dlopen"},
		{Class: fw.TouchesFile, Names: "fopen unlink"},
	},
	Reflection: fw.Reflection{
		Inert: "available discardableResult inlinable inline usableFromInline MainActor frozen Sendable Error Equatable Hashable",
	},
}
