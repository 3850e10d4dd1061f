package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "goja", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "github.com/dop251/goja", Names: "RunString RunScript"}}},
	{Name: "otto", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "github.com/robertkrimen/otto", Names: "Run Eval"}}},
	{Name: "GopherLua", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "github.com/yuin/gopher-lua", Names: "DoString DoFile"}}},
	{Name: "Yaegi", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "github.com/traefik/yaegi", Names: "Eval"}}},
	{Name: "Expr", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "github.com/expr-lang/expr", Names: "Run Eval"}}},
	{Name: "Starlark", Languages: golang, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "go.starlark.net", Names: "Eval ExecFile"}}},
}
