package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var standardFlows = &flow.Rules{
	Plain:    "int int8 int16 int32 int64 uint uint16 uint32 uint64 uintptr float32 float64 bool Time Duration UUID context.Context",
	Failures: "error",
	Supplied: "context.Context",
	Globals:  []flow.Global{{Modules: "os", Names: "Args Stdin", Holds: flow.LocalData}},
	Models: []flow.Model{
		// A builder gives the text of its query, and then the values that are bound to that.
		{Modules: flow.AnyModule, Names: "Build BuildWithFlavor ToSql", Does: flow.Passes, Into: "0", Cleans: flow.SQL},
		{Modules: "database/sql", Via: "Stmt Prepare PrepareContext", Names: "Exec Query QueryRow ExecContext QueryContext QueryRowContext", Does: flow.Drops},
		{Modules: "os/exec", Via: fw.Direct, Names: "Command", Sink: flow.Exec, Takes: "0+", Form: flow.AsCommand},
		{Modules: "os/exec", Via: fw.Direct, Names: "CommandContext", Sink: flow.Exec, Takes: "1+", Form: flow.AsCommand},
		{Modules: "os/exec", Via: fw.Direct, Names: "Cmd", Sink: flow.Exec, Takes: "Path Args Env", Form: flow.AsWhole},
		{Modules: "os syscall", Via: fw.Direct, Names: "StartProcess Exec ForkExec", Sink: flow.Exec, Takes: "0 1", Form: flow.AsWhole},
		{Modules: "text/template html/template", Names: "Parse", Sink: flow.TemplateSource, Takes: "0"},
		{Modules: "text/template", Names: "Execute ExecuteTemplate", Sink: flow.HTML, Takes: "last", Form: flow.AsWhole, When: toResponse("0")},
		{Modules: "text/template", Names: "Execute ExecuteTemplate", Does: flow.Fills, From: "last", Into: "0"},
		{Modules: "html/template", Names: "Execute ExecuteTemplate", Does: flow.Drops},
		{Modules: "html/template", Via: fw.Direct, Names: "HTML JS HTMLAttr", Sink: flow.HTML, Takes: "0"},
		{Modules: "encoding/json encoding/xml encoding/gob gopkg.in github.com/goccy", Names: "Unmarshal", Does: flow.Fills, From: "0", Into: "1"},
		{Modules: "encoding/json encoding/xml encoding/gob gopkg.in github.com/goccy", Via: "NewDecoder Decoder", Names: "Decode", Does: flow.Fills, From: "@", Into: "0"},
		{Modules: "encoding/json", Names: "Marshal MarshalIndent", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "os", Via: fw.Direct, Names: "Rename Symlink Link", Sink: flow.File, Takes: "0 1"},
		{Modules: "net crypto/tls", Via: ". Dialer", Names: "Dial DialTimeout", Sink: flow.Fetch, Takes: "1"},
		{Modules: "net", Names: "DialContext", Sink: flow.Fetch, Takes: "2"},

		{Modules: "os flag", Via: fw.Direct, Names: "Getenv LookupEnv Arg Args String", Does: flow.Reads, Source: flow.LocalData},
		{Modules: "os io/ioutil", Via: "File Create CreateTemp OpenFile TempFile", Names: "Write WriteString WriteAt ReadFrom", Does: flow.Drops},
		{Modules: "os io/ioutil", Via: "CreateTemp TempFile", Names: "Name", Does: flow.Drops},
		{Modules: "math/big", Names: "SetBytes SetString", Does: flow.Drops},
		{Modules: "os/exec", Names: "Output CombinedOutput Run Start Wait", Does: flow.Drops},
		{Modules: "database/sql gorm.io github.com/jinzhu/gorm github.com/jmoiron/sqlx xorm.io github.com/go-xorm", Via: fw.Direct, Names: "Open Connect NewEngine", Does: flow.Drops},
		{Modules: "os log", Names: "Exit Fatal Fatalf Fatalln Panic Panicf", Does: flow.Halts},
		{Names: "len cap int int32 int64 uint uint32 uint64 float64", Does: flow.Drops},
		{Modules: "strconv", Names: "Atoi ParseInt ParseUint ParseFloat ParseBool Itoa FormatInt", Does: flow.Drops},
		{Modules: "time net net/netip github.com/google/uuid github.com/gofrs/uuid", Names: "Parse ParseDuration ParseIP ParseAddr MustParse FromString", Via: fw.Direct, Does: flow.Drops},
		{Modules: "crypto encoding/hex hash", Names: "Sum Sum256 Sum512 Sum64 EncodeToString", Does: flow.Drops},
		{Modules: "strings bytes", Via: fw.Direct, Names: "Contains ContainsAny HasSuffix Index LastIndex Count", Does: flow.Drops},
		{Modules: "context", Names: "WithCancel WithTimeout WithDeadline", Does: flow.Keeps, From: "0"},
		{Modules: "context", Names: "WithValue", Does: flow.Drops},
		{Names: "__slice __array __map", Does: flow.Collects},
		{Names: "append", Does: flow.Appended, Into: "0", From: "1+"},
		{Names: "copy", Does: flow.Fills, Into: "0", From: "1"},
		{Names: "string", Does: flow.Converts, From: "0"},
		{Modules: "fmt", Names: "Sprintf Errorf", Does: flow.Formats, Key: "0", From: "1+"},
		{Modules: "fmt", Names: "Sprint Sprintln", Does: flow.Concatenates, From: "0+"},
		{Modules: "fmt", Names: "Fprintf", Sink: flow.HTML, Takes: "1+", Form: flow.AsFormat, When: toResponse("0")},
		{Modules: "fmt io", Via: fw.Direct, Names: "Fprint Fprintln WriteString", Sink: flow.HTML, Takes: "1+", Form: flow.AsWhole, When: toResponse("0")},
		{Modules: "fmt", Names: "Fprintf", Does: flow.Writes, Into: "0", Key: "1", From: "2+", Unless: toResponse("0")},
		{Modules: "fmt io", Via: fw.Direct, Names: "Fprint Fprintln WriteString Copy", Does: flow.Writes, Into: "0", From: "1+", Unless: toResponse("0")},
		{Modules: "strings bytes", Via: "Builder Buffer", Names: "WriteString Write WriteByte WriteRune ReadFrom", Does: flow.Writes, From: "0"},
		{Modules: "strings bytes", Via: "Builder Buffer", Names: "String Bytes", Does: flow.Converts, From: "@"},
		{Modules: "strings", Names: "Join", Does: flow.JoinsBy, From: "0", Key: "1"},
		{Modules: "strings", Via: fw.Direct, Names: "ReplaceAll Replace", Does: flow.Replaces, From: "0", Key: "1", Into: "2"},
		{Modules: "strings bytes", Via: fw.Direct, Names: "ToLower ToUpper TrimSpace", Does: flow.Converts, From: "0"},
		{Modules: "strings bytes", Via: fw.Direct, Names: "Trim TrimLeft TrimRight TrimPrefix TrimSuffix Split SplitN Fields Cut CutPrefix", Does: flow.Passes, From: "0"},
		{Modules: "strings", Names: "EqualFold", Does: flow.Equals, From: "0", Key: "1"},
		{Modules: "strings", Names: "HasPrefix", Does: flow.StartsWith, From: "0", Key: "1"},
		{Modules: "slices golang.org/x/exp/slices", Names: "Contains", Does: flow.IsAmong, From: "1", Key: "0"},
		{Modules: "regexp", Via: fw.Direct, Names: "MustCompile Compile", Does: flow.Compiles, From: "0"},
		{Modules: "regexp", Via: fw.Direct, Names: "MatchString Match", Does: flow.Finds, Key: "0", From: "1"},
		{Modules: "regexp", Names: "MatchString Match FindStringSubmatch FindString", Does: flow.Finds, Key: "@", From: "0"},
		{Modules: "regexp", Names: "ReplaceAllString ReplaceAllLiteralString ReplaceAll", Does: flow.ReplacesPattern, Key: "@", From: "0", Into: "1"},

		{Modules: "path", Names: "Clean Join", Does: flow.Passes, Cleans: flow.File, When: flow.Rooted},
		{Modules: "path", Names: "Split", Does: flow.Passes, Into: "1", Cleans: flow.File},
		{Modules: "path", Names: "Join", Does: flow.JoinsPaths, From: "0+", Cleans: flow.Canonical},
		{Modules: "path", Names: "Clean Abs EvalSymlinks", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
		{Modules: "path", Names: "Base Ext", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "path/filepath io/fs", Names: "IsLocal ValidPath", Does: flow.Proves, From: "0", Cleans: flow.File},
		{Modules: "html", Names: "EscapeString HTMLEscapeString JSEscapeString", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "html", Names: "UnescapeString", Does: flow.Passes, From: "0", Undoes: flow.HTML},
		{Modules: "net/url", Names: "QueryEscape PathEscape", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "net/url", Names: "Encode", Does: flow.Passes, From: "@", Cleans: flow.Encoded},
		{Modules: "net/url", Names: "QueryUnescape PathUnescape", Does: flow.Passes, From: "0", Undoes: flow.Encoded | flow.Canonical},
		{Modules: "net/url", Via: fw.Direct, Names: "Parse ParseRequestURI", Does: flow.Converts, From: "0"},
		{Modules: "net/url", Via: fw.Direct, Names: "JoinPath", Does: flow.Passes, From: "0"},
	},
}

// toResponse is the condition that a writer is a response's.
func toResponse(at flow.Places) []flow.Condition {
	return []flow.Condition{{At: at, Type: "ResponseWriter Writer() Response"}}
}
