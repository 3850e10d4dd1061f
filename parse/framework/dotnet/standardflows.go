package dotnet

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

const anyModule = flow.AnyModule

// standardFlows goes by many names alone, since a type that comes by one of several `using` has no module.
var standardFlows = &flow.Rules{
	Plain: "int uint long ulong short byte float double decimal bool Int16 Int32 Int64 UInt32 UInt64 Single Double Decimal Boolean " +
		"Guid DateTime DateTimeOffset DateOnly TimeOnly TimeSpan",
	Supplied: "CancellationToken ClaimsPrincipal I*Service I*Provider I*Factory ILogger IOptions* IConfiguration HttpClient TimeProvider",
	Models: append([]flow.Model{
		{Modules: "System.Diagnostics", Via: "Process", On: "*process proc p", Sink: flow.Exec, Takes: "0.FileName 0.Arguments 0.ArgumentList @.StartInfo.FileName @.StartInfo.Arguments @.StartInfo.ArgumentList", Form: flow.AsCommand,
			Names: "Start"},
		{Modules: "System.Diagnostics", Via: "Process", On: "process", Names: "Start", Sink: flow.Exec, Takes: "0 1", Form: flow.AsCommand,
			Unless: []flow.Condition{{At: "0", Type: "ProcessStartInfo"}}},
		{Modules: anyModule, Names: "ProcessStartInfo", Sink: flow.Exec, Takes: "0 1", Form: flow.AsCommand, When: []flow.Condition{{At: "0"}}},
		{Modules: "System.IO", Via: "File Directory", Names: "Copy Move Replace", Sink: flow.File, Takes: "0 1"},
		{Modules: "System.IO", Via: "Directory", Names: "GetFiles GetDirectories EnumerateFiles", Sink: flow.File, Takes: "0"},
		{Modules: "System.IO", Via: "File Directory", Names: "Exists", Does: flow.Drops},
		{Modules: "System.IO", Via: "FileInfo DirectoryInfo", Names: "Delete Open OpenRead OpenWrite OpenText Create GetFiles", Sink: flow.File, Takes: "@"},
		{Modules: anyModule, Names: "FileStream", Sink: flow.File, Takes: "0 path"},
		{Modules: anyModule, Names: "StreamReader StreamWriter", Sink: flow.File, Takes: "0", When: []flow.Condition{{At: "0", Type: "string String"}}},
		{Modules: anyModule, Names: "HttpRequestMessage", Does: flow.Passes, From: "1 requestUri"},
		{Modules: anyModule, Names: "Uri", Does: flow.Converts, From: "0", Unless: []flow.Condition{{At: "1"}}},
		{Modules: anyModule, Names: "DirectorySearcher", Sink: flow.LDAP, Takes: "0+", Form: flow.AsMarkup},
		{Modules: anyModule, On: "*search*", Names: "Filter=", Sink: flow.LDAP, Takes: "0"},
		{Modules: anyModule, Names: "SelectNodes SelectSingleNode XPathSelectElement XPathSelectElements", Sink: flow.XPath, Takes: "0"},
		{Modules: "System.Runtime.Serialization System.Web.UI", Via: "BinaryFormatter SoapFormatter NetDataContractSerializer LosFormatter ObjectStateFormatter", Sink: flow.Deserialize, Takes: "0",
			Names: "Deserialize ReadObject"},
		{Modules: "System.Xml", Via: "XmlDocument XmlTextReader XmlReader", Names: "Load LoadXml Create", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
			When: []flow.Condition{{At: "@.XmlResolver 1.XmlResolver", Label: flow.LoadsEntities}}},
		{Modules: "System.Runtime.Serialization System.Xml", Via: "XmlSerializer DataContractSerializer DataContractJsonSerializer XmlDocument", Does: flow.Passes, From: "0",
			Names: "Deserialize ReadObject LoadXml"},
		{Modules: anyModule, Names: "XmlResolver=", Does: flow.Labels, Label: flow.LoadsEntities, When: []flow.Condition{{At: "0", Text: "Resolver"}}},
		{Modules: anyModule, Names: "CompileRenderStringAsync", Sink: flow.TemplateSource, Takes: "1"},
		{Modules: anyModule, On: "*razor*", Names: "RunCompile", Sink: flow.TemplateSource, Takes: "0"},
		{Modules: "System", Via: "Type", Names: "GetType", Sink: flow.Eval, Takes: "0"},
		{Modules: "System", Via: "Console Environment", Names: "ReadLine GetEnvironmentVariable GetCommandLineArgs", Does: flow.Reads, Source: flow.LocalData},

		{Modules: "System", Via: "String string", On: "string", Names: "Format", Does: flow.Formats, From: "1+", Key: "0"},
		{Modules: "System", Via: "String string", On: "string", Names: "Concat", Does: flow.Concatenates, From: "0+"},
		{Modules: "System", Via: "String string", On: "string", Names: "Join", Does: flow.JoinsBy, From: "1", Key: "0", Unless: []flow.Condition{{At: "2"}}},
		{Modules: "System.Text", Via: "StringBuilder Append AppendLine", Names: "Append AppendLine", Does: flow.Writes, From: "0"},
		{Modules: "System.Text", Via: "StringBuilder Append AppendLine", Names: "AppendFormat", Does: flow.Writes, From: "1+", Key: "0"},
		{Modules: anyModule, Names: "Replace", Does: flow.Replaces, From: "@", Key: "0", Into: "1", Unless: []flow.Condition{{At: "2"}, {At: "@", Type: "Regex"}}},
		{Modules: anyModule, Names: "Regex", Does: flow.Compiles, From: "0"},
		{Modules: "System.Text", Via: "Regex", Names: "IsMatch", Does: flow.Finds, From: "0", Key: "1", When: []flow.Condition{{At: "1"}}},
		{Modules: "System.Text", Via: "Regex", Names: "IsMatch", Does: flow.Finds, From: "0", Key: "@"},
		{Modules: "System.Text", Via: "Regex", Names: "Replace", Does: flow.ReplacesPattern, From: "0", Key: "1", Into: "2", When: []flow.Condition{{At: "2"}}},
		{Modules: anyModule, Names: "TryParse", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
		{Modules: anyModule, On: "int long double decimal guid datetime enum", Names: "Parse", Does: flow.Drops},
		{Modules: "System.IO", Via: "Path", Names: "Combine Join", Does: flow.JoinsPaths, From: "0+"},
		{Modules: "System.IO", Via: "Path", Names: "GetFullPath", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
		{Modules: "System.IO", Via: "Path", Names: "GetFileName GetFileNameWithoutExtension GetExtension", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: anyModule, Names: "HtmlEncode HtmlAttributeEncode JavaScriptStringEncode Sanitize", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: anyModule, On: "*encoder default", Names: "Encode", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: anyModule, Names: "HtmlDecode", Does: flow.Passes, From: "0", Undoes: flow.HTML},
		{Modules: anyModule, Names: "UrlEncode EscapeDataString", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: anyModule, Names: "UrlDecode UnescapeDataString", Does: flow.Passes, From: "0", Undoes: flow.Encoded | flow.Canonical},
		{Modules: anyModule, Names: "ConfigureAwait", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, Names: "Select", Does: flow.Maps, From: "@"},
	}, commandModels...),
}

// commandModels are those of every ADO.NET provider.
var commandModels = []flow.Model{
	{Modules: anyModule, Sink: flow.SQL, Takes: "0 cmdText",
		Names: "SqlCommand SqlDataAdapter SqliteCommand SQLiteDataAdapter NpgsqlCommand NpgsqlDataAdapter MySqlCommand MySqlDataAdapter OracleCommand OdbcCommand " +
			"OleDbCommand OleDbDataAdapter"},
	{Modules: anyModule, Names: "CommandText=", Sink: flow.SQL, Takes: "0"},
	{Modules: anyModule, Names: "AddWithValue SqlParameter SqliteParameter NpgsqlParameter MySqlParameter", Does: flow.Drops},
}
