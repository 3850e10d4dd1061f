package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var signalR = &fw.Framework{
	Name:      "SignalR",
	Languages: csharp,
	Declarations: []fw.Declaration{
		{What: "hub method", Bases: "Hub", Imports: "Microsoft.AspNetCore.SignalR Microsoft.AspNet.SignalR", Exported: true},
	},
}
