package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "libloading", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "libloading", Via: "Library", Names: "new"}}},
	{Name: "Rhai", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "rhai", Names: "eval run"}}},
	{Name: "mlua", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "mlua rlua", Names: "eval exec"}}},
	{Name: "Boa", Languages: rust, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "boa_engine", Names: "eval"}}},
}
