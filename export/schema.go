package export

import "github.com/trailmark-mcp/trailmark/export/lake"

// SchemaVersion changes when a column goes, or means something else.
const SchemaVersion = 1

// table is one that each generation has a file of.
type table struct {
	Name    string
	Columns func() []string
}

// ai-docs/export.md describes the columns. An optional one is null where its value is zero.
var tables = []table{
	{"nodes", lake.Columns[node]}, {"edges", lake.Columns[edge]}, {"entrypoints", lake.Columns[entrypoint]},
	{"provides", lake.Columns[provision]}, {"needs", lake.Columns[need]}, {"aliases", lake.Columns[alias]},
	{"reaches", lake.Columns[reach]}, {"flows", lake.Columns[flow]}, {"declared", lake.Columns[declaration]},
}

func tableNames() []string {
	names := []string{lake.Heads}
	for _, t := range tables {
		names = append(names, t.Name)
	}
	return names
}

type repo struct {
	Commit           string   `parquet:"commit,optional"`
	Origin           string   `parquet:"origin,optional"`
	Languages        []string `parquet:"languages,list"`
	SchemaVersion    int32    `parquet:"schema_version"`
	TrailmarkVersion string   `parquet:"trailmark_version"`
	Files            int32    `parquet:"files"`
	SkippedFiles     int32    `parquet:"skipped_files"`
	ParseDiagnostics int32    `parquet:"parse_diagnostics"`
	CallSites        int32    `parquet:"call_sites"`
	UnresolvedCalls  int32    `parquet:"unresolved_calls"`
	HiddenFlows      int32    `parquet:"hidden_flows"`
	Warnings         []string `parquet:"warnings,list"`
	Generation       string   `parquet:"generation"`
}

type failure struct {
	Repo  string `parquet:"repo"`
	Error string `parquet:"error"`
}

type node struct {
	ID         string `parquet:"id"`
	Name       string `parquet:"name"`
	Kind       string `parquet:"kind,dict"`
	FilePath   string `parquet:"file_path,optional,dict"`
	StartLine  int32  `parquet:"start_line,optional"`
	EndLine    int32  `parquet:"end_line,optional"`
	Complexity int32  `parquet:"complexity,optional"`
	IsTest     bool   `parquet:"is_test"`
	IsExported bool   `parquet:"is_exported"`
	Generation string `parquet:"generation,dict"`
}

type edge struct {
	Source     string `parquet:"source,dict"`
	Target     string `parquet:"target,dict"`
	Kind       string `parquet:"kind,dict"`
	Confidence string `parquet:"confidence,dict"`
	FilePath   string `parquet:"file_path,optional,dict"`
	Line       int32  `parquet:"line,optional"`
	Via        string `parquet:"via,optional,dict"`
	IsDynamic  bool   `parquet:"is_dynamic"`
	Generation string `parquet:"generation,dict"`
}

type entrypoint struct {
	NodeID     string   `parquet:"node_id"`
	Kind       string   `parquet:"kind"`
	TrustLevel string   `parquet:"trust_level"`
	Method     string   `parquet:"method,optional"`
	Path       string   `parquet:"path,optional"`
	Framework  string   `parquet:"framework,optional"`
	Middleware []string `parquet:"middleware,list"`
	Generation string   `parquet:"generation"`
}

type provision struct {
	NodeID     string   `parquet:"node_id,dict"`
	Via        string   `parquet:"via,dict"`
	Key        string   `parquet:"key"`
	Name       string   `parquet:"name"`
	Channel    string   `parquet:"channel,dict"`
	Role       string   `parquet:"role,dict"`
	Package    string   `parquet:"package,optional,dict"`
	Pattern    string   `parquet:"pattern,optional,dict"`
	Rank       int64    `parquet:"rank,dict"`
	Signature  string   `parquet:"signature,optional,dict"`
	Hosts      []string `parquet:"hosts,list"`
	Systems    int64    `parquet:"systems,dict"`
	Processors int64    `parquet:"processors,dict"`
	IsStandIn  bool     `parquet:"is_stand_in"`
	Generation string   `parquet:"generation,dict"`
}

type need struct {
	NodeID      string   `parquet:"node_id,dict"`
	Via         string   `parquet:"via,dict"`
	Key         string   `parquet:"key,dict"`
	Name        string   `parquet:"name,dict"`
	Channel     string   `parquet:"channel,dict"`
	Kind        string   `parquet:"kind,dict"`
	FilePath    string   `parquet:"file_path,dict"`
	Line        int32    `parquet:"line"`
	Subject     string   `parquet:"subject,dict"`
	Hosts       []string `parquet:"hosts,list"`
	Systems     int64    `parquet:"systems,dict"`
	Processors  int64    `parquet:"processors,dict"`
	IsOpen      bool     `parquet:"is_open"`
	IsForwarded bool     `parquet:"is_forwarded"`
	Generation  string   `parquet:"generation,dict"`
}

type alias struct {
	Channel    string `parquet:"channel,dict"`
	Package    string `parquet:"package,dict"`
	Name       string `parquet:"name"`
	StandsFor  string `parquet:"stands_for,dict"`
	Generation string `parquet:"generation,dict"`
}

type declaration struct {
	SourceRepo string `parquet:"source_repo,optional"`
	Source     string `parquet:"source"`
	TargetRepo string `parquet:"target_repo,optional"`
	Target     string `parquet:"target"`
	Kind       string `parquet:"kind"`
	Confidence string `parquet:"confidence"`
	Generation string `parquet:"generation"`
}

type reach struct {
	NodeID     string `parquet:"node_id,dict"`
	Via        string `parquet:"via,dict"`
	Key        string `parquet:"key,dict"`
	Name       string `parquet:"name,dict"`
	Generation string `parquet:"generation,dict"`
}

// flow has the keys of a row of taint_flows.
type flow struct {
	ID                   string   `parquet:"id"`
	Class                string   `parquet:"class"`
	CWE                  int32    `parquet:"cwe"`
	Origin               string   `parquet:"origin"`
	Confidence           string   `parquet:"confidence"`
	Entrypoints          []feeder `parquet:"entrypoints,list"`
	UnlistedEntrypoints  int32    `parquet:"unlisted_entrypoints"`
	EntrypointsTruncated bool     `parquet:"entrypoints_truncated"`
	Source               quoted   `parquet:"source"`
	Sink                 quoted   `parquet:"sink"`
	Callee               string   `parquet:"callee"`
	Guards               []step   `parquet:"guards,list"`
	Trace                []step   `parquet:"trace,list"`
	TraceTruncated       bool     `parquet:"trace_truncated"`
	Generation           string   `parquet:"generation"`
}

type feeder struct {
	NodeID     string `parquet:"node_id"`
	Routes     string `parquet:"routes"`
	TrustLevel string `parquet:"trust_level"`
}

// step is a place without its text.
type step struct {
	NodeID   string   `parquet:"node_id"`
	Location location `parquet:"location"`
}

type quoted struct {
	NodeID   string   `parquet:"node_id"`
	Location location `parquet:"location"`
	Text     string   `parquet:"text"`
}

type location struct {
	FilePath  string `parquet:"file_path"`
	StartLine int32  `parquet:"start_line"`
	EndLine   int32  `parquet:"end_line"`
}
