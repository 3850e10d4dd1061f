package rust

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const anyModule = flow.AnyModule

var standardFlows = &flow.Rules{
	Plain: "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool Uuid",
	Models: []flow.Model{
		{Modules: processModules, Via: "Command", Names: "new", Sink: flow.Exec, Takes: "0", Does: flow.Compiles, From: "0", Cleans: flow.Exec},
		{Modules: processModules, Names: "arg args", Sink: flow.Exec, Takes: "@ 0", Form: flow.AsCommand, Does: flow.Keeps, From: "@"},
		{Modules: "std::fs tokio::fs", Via: fw.Direct, Names: "rename copy", Sink: flow.File, Takes: "0 1"},
		{Modules: "std::env", Via: fw.Direct, Names: "args args_os var var_os", Does: flow.Reads, Source: flow.LocalData},
		{Modules: "std::io", Via: "stdin Stdin lock", Names: "read_line read_to_string", Does: flow.Reads, Source: flow.LocalData, Into: "0"},
		{Modules: "std::process", Via: fw.Direct, Names: "exit", Does: flow.Halts},
		{Modules: anyModule, Names: "parse", Does: flow.Drops, Unless: []flow.Condition{{At: "0"}}},
		{Modules: anyModule, Names: "into_inner unwrap_or_default ok_or ok_or_else map_err ok borrow deref into", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, Names: "Some Ok", Does: flow.Keeps, From: "0"},
		{Modules: anyModule, Names: "push_str", Does: flow.Writes, From: "0"},
		{Modules: anyModule, Names: "replace", Does: flow.Replaces, From: "@", Key: "0", Into: "1"},
		{Modules: "std::path", Via: "Path PathBuf", Names: "new from", Does: flow.Converts, From: "0"},
		{Modules: "std::path", Names: "join", Does: flow.JoinsPaths},
		{Modules: anyModule, Names: "canonicalize", Does: flow.Converts, Cleans: flow.Canonical},
		{Modules: anyModule, Names: "file_name file_stem extension", Does: flow.Passes, From: "@", Cleans: flow.File,
			When: []flow.Condition{{At: "@", Type: "Path PathBuf new from"}}},
		{Modules: anyModule, Names: "bind", Does: flow.Keeps, From: "@"},
	},
}

const processModules fw.Words = "std::process tokio::process"
