package surface

const (
	aspNet           = "ASP.NET"
	aspNetAttributes = "Microsoft.AspNetCore.Mvc System.Web.Http System.Web.Mvc"
	verbAttributes   = "HttpGetAttribute HttpPostAttribute HttpPutAttribute HttpPatchAttribute HttpDeleteAttribute HttpHeadAttribute HttpOptionsAttribute"
	sqlClients       = "System.Data Microsoft.Data Npgsql MySql.Data MySqlConnector Oracle"
)

var csharpRules = language{
	keys: "c_sharp",
	libraries: []library{
		// These are only observed here: readControllers puts them together.
		{framework: aspNet, modules: aspNetAttributes, rules: []rule{
			{names: verbAttributes + " AcceptVerbsAttribute RouteAttribute RoutePrefixAttribute AreaAttribute ActionNameAttribute " +
				"ApiControllerAttribute NonActionAttribute NonControllerAttribute", on: onDeclaration, role: narrows},
		}},
		{
			framework: aspNet, modules: "Microsoft.AspNetCore.Builder", style: trimmed,
			types: "WebApplication IEndpointRouteBuilder RouteGroupBuilder", roots: "WebApplication IEndpointRouteBuilder",
			rules: []rule{
				{names: "MapGet MapPost MapPut MapPatch MapDelete", method: named, path: "0 pattern", target: "1 handler"},
				{names: "MapMethods", path: "0 pattern", methods: "1 httpMethods", target: "2 handler"},
				{names: "Map", path: "0 pattern", target: "1 handler"},
				{names: "MapGroup", role: derives, path: "0 prefix"},
			},
		},
		{framework: "Azure Functions", modules: "Microsoft.Azure", rules: []rule{
			{names: "FunctionAttribute FunctionNameAttribute", on: onFunction, role: serves, what: "function", path: "0"},
		}},
		{framework: "MCP", modules: "ModelContextProtocol", rules: []rule{
			{names: "McpServerToolAttribute", on: onFunction, role: serves, what: "tool"},
		}},
		{rules: []rule{
			{names: "<Main>", role: serves, class: start, what: "top-level statements"},
		}},
	},
	declarations: []declaration{
		{framework: ".NET", what: "Main method", class: start, names: "Main"},
		{framework: "Razor Pages", what: "handler", bases: "PageModel", names: "OnGet* OnPost* OnPut* OnPatch* OnDelete* OnHead*", exported: true},
		{framework: "SignalR", what: "hub method", bases: "Hub", imports: "Microsoft.AspNetCore.SignalR Microsoft.AspNet.SignalR", exported: true},
		{framework: "gRPC", what: "method", bases: "*Base", parameters: "* ServerCallContext", exported: true},
		{framework: "gRPC", what: "method", bases: "*Base", parameters: "* IServerStreamWriter* ServerCallContext", exported: true},
	},
	sinks: []sink{
		{runsCommand, "System.Diagnostics", "Process", "Start"},
		{runsSQL, sqlClients, "", "ExecuteReader ExecuteReaderAsync ExecuteNonQuery ExecuteNonQueryAsync ExecuteScalar ExecuteScalarAsync"},
		{runsSQL, sqlClients, "SqlMapper", "Query QueryAsync QueryFirst QueryFirstAsync QueryFirstOrDefault QueryFirstOrDefaultAsync QuerySingle QuerySingleAsync Execute ExecuteAsync"},
		{runsSQL, "Microsoft.EntityFrameworkCore", "", "FromSqlRaw FromSql FromSqlInterpolated ExecuteSqlRaw ExecuteSqlRawAsync ExecuteSql ExecuteSqlAsync SqlQueryRaw"},
		{runsCode, "System.Reflection", "Assembly", "Load LoadFrom LoadFile"},
		{runsCode, "Microsoft.CodeAnalysis", "CSharpScript", "EvaluateAsync RunAsync"},
		{deserializes, "System.Runtime.Serialization System.Xml", "", "Deserialize ReadObject LoadXml"},
		{touchesFile, "System.IO", "File", "Open OpenRead OpenWrite OpenText Create CreateText Delete Copy Move ReadAllText ReadAllTextAsync ReadAllBytes ReadAllBytesAsync " +
			"ReadAllLines ReadAllLinesAsync ReadLines WriteAllText WriteAllTextAsync WriteAllBytes WriteAllBytesAsync WriteAllLines WriteAllLinesAsync AppendAllText AppendAllTextAsync"},
		{touchesFile, "System.IO", "Directory FileInfo DirectoryInfo", "Delete Move MoveTo CopyTo CreateDirectory OpenRead OpenWrite"},
		{touchesFile, "System.IO", direct, "FileStream"},
		{connects, "System.Net.Http", "HttpClient", "Send SendAsync GetAsync PostAsync PutAsync PatchAsync DeleteAsync GetStringAsync GetStreamAsync GetByteArrayAsync GetFromJsonAsync PostAsJsonAsync PutAsJsonAsync"},
		{connects, "System.Net", "WebClient WebRequest", "DownloadString DownloadData DownloadFile UploadString OpenRead Create"},
		{connects, "System.Net.Sockets", "", "TcpClient Connect ConnectAsync"},
	},
}
