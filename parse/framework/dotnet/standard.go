package dotnet

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var language = &fw.Framework{
	Name:      "C#",
	Unnamed:   true,
	Languages: csharp,
	Marks:     []fw.Mark{{Kind: ir.ProgramStart, What: "top-level statements", Class: fw.Start}},
}

var classLibrary = &fw.Framework{
	Name:      ".NET",
	Languages: csharp,
	Flows:     standardFlows,
	Declarations: []fw.Declaration{
		{What: "Main method", Class: fw.Start, Names: "Main"},
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "System.Diagnostics", Via: "Process", Names: "Start"},
		{Class: fw.RunsSQL, Modules: "System.Data Microsoft.Data", Names: commands},
		{Class: fw.RunsCode, Modules: "System.Reflection", Via: "Assembly", Names: "Load LoadFrom LoadFile"},
		{Class: fw.Deserializes, Modules: "System.Runtime.Serialization System.Xml", Names: "Deserialize ReadObject LoadXml"},
		{Class: fw.TouchesFile, Modules: "System.IO", Via: "File", Names: "Open OpenRead OpenWrite OpenText Create CreateText Delete Copy Move ReadAllText ReadAllTextAsync ReadAllBytes ReadAllBytesAsync ReadAllLines " +
			"ReadAllLinesAsync ReadLines WriteAllText WriteAllTextAsync WriteAllBytes WriteAllBytesAsync WriteAllLines WriteAllLinesAsync AppendAllText AppendAllTextAsync"},
		{Class: fw.TouchesFile, Modules: "System.IO", Via: "Directory FileInfo DirectoryInfo", Names: "Delete Move MoveTo CopyTo CreateDirectory OpenRead OpenWrite"},
		{Class: fw.TouchesFile, Modules: "System.IO", Via: fw.Direct, Names: "FileStream"},
		{Class: fw.Connects, Modules: "System.Net.Http", Via: "HttpClient", Names: "Send SendAsync GetAsync PostAsync PutAsync PatchAsync DeleteAsync GetStringAsync " +
			"GetStreamAsync GetByteArrayAsync GetFromJsonAsync PostAsJsonAsync PutAsJsonAsync"},
		{Class: fw.Connects, Modules: "System.Net", Via: "WebClient WebRequest", Names: "DownloadString DownloadData DownloadFile UploadString OpenRead Create"},
		{Class: fw.Connects, Modules: "System.Net.Sockets", Names: "TcpClient Connect ConnectAsync"},
	},
	Reflection: fw.Reflection{
		Hooks:      standardHooks,
		Keepers:    "Add[A-Z]* Register* Subscribe* Accept",
		Containers: "*List *Set *Dictionary *Queue *Collection *Bag Stack LinkedList",
		Inert: "Obsolete SuppressMessage MethodImpl Flags Debugger* ExcludeFromCodeCoverage AttributeUsage MemberNotNull* Pure Object " +
			"*Exception EventArgs Attribute",
		Known: "IDisposable IAsyncDisposable",
	},
}
