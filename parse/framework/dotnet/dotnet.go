// Package dotnet holds the frameworks of C#.
package dotnet

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	language,
	classLibrary,
	aspNet,
	razorPages,
	signalR,
	grpc,
	azureFunctions,
	mcp,
	mediatR,
	entityFramework,
	dapper,
	roslyn,
	extensions,
	newtonsoft,
	moq,
	nSubstitute,
}, brokers, databases, testRunners)

const csharp fw.Words = "c_sharp"

// commands are the methods by which every ADO.NET provider runs a statement.
const commands fw.Words = "ExecuteReader ExecuteReaderAsync ExecuteNonQuery ExecuteNonQueryAsync ExecuteScalar ExecuteScalarAsync"
