package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// interpreters run code or templates that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "Lua", Languages: both, Flows: luaFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Names: "luaL_dostring luaL_loadstring luaL_loadbuffer luaL_dofile"}}},
	{Name: "CPython", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsCode, Names: "PyRun_SimpleString PyRun_String"}}},
}
