package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var standardFlows = &flow.Rules{
	Habits: flow.IgnoresAnnotations | flow.PassesRequestFirst,
	Plain:  "number boolean bigint Number Boolean Date",
	Texts:  "string String",
	Models: []flow.Model{
		{Modules: "Buffer buffer", Names: "from", Does: flow.Passes, From: "0", Undoes: flow.EveryHarm | flow.Escaped, When: []flow.Condition{{At: "1", Text: "^(base64|hex)"}}},
		{Names: "Response", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: sendsHTML},
		{Modules: "Response", Via: fw.Direct, Names: "redirect", Sink: flow.Redirect, Takes: "0"},
		{Names: "Response", Does: flow.Drops},
		{Names: "Request", Does: flow.Passes, From: "0"},
		{Names: "Function", Sink: flow.Eval, Takes: "last"},
		{Names: "fetch", Sink: flow.Fetch, Takes: "0"},
		{Names: "Number Boolean BigInt parseInt parseFloat Date", Does: flow.Drops},
		{Modules: "Math Date console", Names: "floor ceil round min max abs trunc parse log", Does: flow.Drops},
		{Modules: "Number", Names: "isInteger isFinite isSafeInteger", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
		{Names: "String", Does: flow.Converts, From: "0"},
		{Names: "URL", Does: flow.Converts, From: "0"},
		{Names: "RegExp", Does: flow.Compiles, From: "0"},
		{Names: "encodeURIComponent URLSearchParams", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Names: "encodeURI", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Names: "decodeURIComponent decodeURI unescape", Does: flow.Passes, From: "0", Undoes: flow.Encoded | flow.Canonical},
		{Modules: "JSON", Names: "parse", Does: flow.Passes, From: "0", Undoes: flow.Textual},
		{Modules: "JSON", Names: "stringify", Does: flow.Passes, From: "0", Cleans: flow.Textual},
		{Modules: "Object", Names: "assign", Does: flow.Extends, Into: "0", From: "1+"},
		{Modules: "Object", Names: "keys", Does: flow.ListsKeys, From: "0"},
		{Modules: "Object", Names: "entries", Does: flow.ListsPairs, From: "0"},
		{Modules: "Object", Names: "values", Does: flow.Reorders, From: "0"},
		{Modules: "Number", Names: "isNaN", Does: flow.Drops},
		{Names: "isNaN", Does: flow.Suspects, From: "0", Cleans: flow.EveryHarm},
		{Modules: "Object Promise", Names: "freeze resolve all", Does: flow.Keeps, From: "0"},
		{Modules: anyModule, Names: "then", Does: flow.Maps, From: "@", Form: flow.AsWhole},
		{Modules: anyModule, Names: "catch finally", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, Names: "forEach filter", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, Names: "slice", Does: flow.Passes, From: "@"},
		{Modules: anyModule, Names: "join", Does: flow.JoinsBy, From: "@", Key: "0"},
		{Modules: anyModule, Names: "replace", Does: flow.ReplacesFirst, From: "@", Key: "0", Into: "1"},
		{Modules: anyModule, Names: "replaceAll", Does: flow.Replaces, From: "@", Key: "0", Into: "1"},
		{Modules: anyModule, Names: "test exec", Does: flow.Finds, Key: "@", From: "0", When: []flow.Condition{{At: "@", Text: "^[/^]"}}},
		{Modules: anyModule, Names: "match", Does: flow.Finds, Key: "0", From: "@"},
		{Modules: anyModule, Names: "indexOf", Does: flow.IsAmong, From: "0", Key: "@", Form: flow.AsWhole},
	},
}

const anyModule = flow.AnyModule
