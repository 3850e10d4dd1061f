package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// printing is the calls that show their arguments as text.
var printing = []fw.Handover{
	{Modules: "fmt log testing", Calls: "Print Println Sprint Sprintln Fatal Fatalln Panic Panicln Log Error", Of: "0+", Depth: fw.Items},
	{Modules: "fmt", Calls: "Fprint Fprintln Append Appendln", Of: "1+", Depth: fw.Items},
	{Modules: "fmt log testing", Calls: "Printf Sprintf Errorf Fatalf Panicf Logf", Of: "1+", Depth: fw.Items, Verbs: "vsqxXw"},
	{Modules: "fmt", Calls: "Fprintf Appendf", Of: "2+", Depth: fw.Items, Verbs: "vsqxX"},
}

func encoding(modules fw.Words) []fw.Handover {
	return []fw.Handover{{Modules: modules, Calls: "Marshal MarshalIndent Encode", Of: "0", Depth: fw.Fields}}
}

func decoding(modules fw.Words) []fw.Handover {
	return []fw.Handover{{Modules: modules, Calls: "Unmarshal UnmarshalStrict", Of: "1", Depth: fw.Fields}, {Modules: modules, Calls: "Decode", Of: "0", Depth: fw.Fields}}
}

const (
	jsonModules fw.Words = "encoding/json github.com/goccy/go-json github.com/json-iterator/go"
	yamlModules fw.Words = "gopkg.in/yaml.v2 gopkg.in/yaml.v3 go.yaml.in/yaml github.com/goccy/go-yaml"
	webModules  fw.Words = "github.com/gin-gonic/gin github.com/labstack/echo"
)

var standardHooks = []fw.Convention{
	{Names: ".Format .Error .String", Either: true, RunBy: printing},
	{Names: ".MarshalJSON .MarshalText", Either: true, RunBy: append(encoding(jsonModules),
		fw.Handover{Modules: webModules, Calls: "JSON IndentedJSON AbortWithStatusJSON", Via: "Context", Of: "1", Depth: fw.Fields})},
	{Names: ".UnmarshalJSON .UnmarshalText", Either: true, RunBy: append(decoding(jsonModules),
		fw.Handover{Modules: webModules, Calls: "BindJSON ShouldBindJSON", Via: "Context", Of: "0", Depth: fw.Fields})},
	{Names: ".MarshalYAML .MarshalText", Either: true, RunBy: encoding(yamlModules)},
	{Names: ".UnmarshalYAML .UnmarshalText", Either: true, RunBy: decoding(yamlModules)},
	{Names: ".MarshalXML .MarshalText", Either: true, RunBy: encoding("encoding/xml")},
	{Names: ".UnmarshalXML .UnmarshalText", Either: true, RunBy: decoding("encoding/xml")},
	{Names: ".GobEncode .MarshalBinary", Either: true, RunBy: encoding("encoding/gob")},
	{Names: ".GobDecode .UnmarshalBinary", Either: true, RunBy: decoding("encoding/gob")},
	{Names: ".Unwrap .Is", RunBy: []fw.Handover{{Modules: "errors", Calls: "Is", Of: "0"}}},
	{Names: ".Unwrap .As", RunBy: []fw.Handover{{Modules: "errors", Calls: "As", Of: "0"}}},
	{Names: ".Len .Less .Swap", RunBy: []fw.Handover{{Modules: "sort", Calls: "Sort Stable Reverse", Of: "0"}, {Modules: "container/heap", Calls: "Init Fix Push Pop Remove", Of: "0"}}},
	{Names: ".Push", RunBy: []fw.Handover{{Modules: "container/heap", Calls: "Push", Of: "0"}}},
	{Names: ".Pop", RunBy: []fw.Handover{{Modules: "container/heap", Calls: "Pop Remove", Of: "0"}}},
	{Names: ".Read", RunBy: []fw.Handover{
		{Modules: "io", Calls: "Copy CopyN CopyBuffer", Of: "1"},
		{Modules: "io bufio encoding compress", Calls: "ReadAll ReadFull ReadAtLeast LimitReader TeeReader NewReader NewReaderSize NewScanner NewDecoder", Of: "0"},
	}},
	{Names: ".Write", RunBy: []fw.Handover{
		{Modules: "io fmt bufio encoding compress log", Calls: "Copy CopyN CopyBuffer WriteString Fprint Fprintf Fprintln NewWriter NewWriterSize NewEncoder SetOutput", Of: "0"},
	}},
	{Names: ".Scan", RunBy: []fw.Handover{{Modules: "database/sql", Calls: "Scan", Of: "0+"}}},
	{Names: ".Value", RunBy: []fw.Handover{{Modules: "database/sql", Calls: "Exec ExecContext Query QueryContext QueryRow QueryRowContext", Of: "1+"}}},
	{Names: ".Set .String", RunBy: []fw.Handover{{Modules: "flag github.com/spf13/pflag", Calls: "Var VarP", Of: "0"}}},
	{Names: ".LogValue", RunBy: []fw.Handover{{Modules: "log/slog", Calls: "Debug Info Warn Error DebugContext InfoContext WarnContext ErrorContext With Any", Of: "1+"}}},
	{Names: ".Enabled .Handle .WithAttrs .WithGroup", RunBy: []fw.Handover{{Modules: "log/slog", Calls: "New", Of: "0"}}},
	{Names: ".GoString .Timeout .Temporary .Marshal* .Unmarshal* .AppendText .AppendBinary .ReadAt .ReadByte .ReadFrom .ReadDir .ReadFile " +
		".WriteAt .WriteByte .WriteString .WriteTo .Seek .Close .Flush .Open .Stat .Name .Size .Mode .ModTime .IsDir .Sys .Type .Info " +
		".Get .IsZero .Lock .Unlock .Accept .Addr .Network .Deadline .Done .Err"},
}

var httpHooks = []fw.Convention{
	{Names: ".ServeHTTP", RunBy: []fw.Handover{
		{Modules: "net/http", Calls: "ListenAndServe ListenAndServeTLS Serve ServeTLS Handle StripPrefix TimeoutHandler MaxBytesHandler NewServer NewTLSServer NewUnstartedServer", Of: "*"},
		{Modules: "net/http", Calls: "Server", Of: "Handler"},
	}},
	{Names: ".RoundTrip", RunBy: []fw.Handover{{Modules: "net/http", Calls: "Client ReverseProxy", Of: "Transport"}}},
	{Names: ".Header .WriteHeader .Hijack"},
}

func onRecords(calls fw.Words) []fw.Handover {
	return []fw.Handover{{Modules: gormModules, Calls: calls, Of: "0", Depth: fw.Items}}
}

var gormHooks = []fw.Convention{
	{Names: ".BeforeSave .AfterSave .BeforeCreate .AfterCreate", RunBy: onRecords("Create CreateInBatches FirstOrCreate Save")},
	{Names: ".BeforeSave .AfterSave .BeforeUpdate .AfterUpdate", RunBy: onRecords("Save Updates")},
	{Names: ".BeforeDelete .AfterDelete", RunBy: onRecords("Delete")},
	{Names: ".AfterFind", RunBy: onRecords("Find First Last Take FirstOrCreate FirstOrInit")},
	{Names: ".TableName", RunBy: onRecords("Create CreateInBatches FirstOrCreate FirstOrInit Save Delete Find First Last Take Model AutoMigrate")},
	{Names: ".Gorm*"},
}
