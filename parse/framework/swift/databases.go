package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "SQLite", Languages: swift, Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Names: "sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3", Text: "1"},
	}},
	{Name: "SQLKit", Languages: swift, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "SQLDatabase", Via: fw.Direct, Names: "raw", Text: "0"}}},
}
