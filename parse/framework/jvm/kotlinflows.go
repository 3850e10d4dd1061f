package jvm

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var kotlinFlows = &flow.Rules{
	Plain: "Byte UInt ULong",
	Models: []flow.Model{
		{Modules: "java.net.URL", Names: "readText readBytes", Sink: flow.Fetch, Takes: "@"},
		{Modules: "kotlin.io java.io java.nio.file", Sink: flow.File, Takes: "@",
			Names: "readText readBytes readLines writeText writeBytes appendText appendBytes inputStream outputStream forEachLine useLines deleteRecursively",
			When:  []flow.Condition{{At: "@", Type: "File Path resolve get of"}}},
		{Modules: "kotlin.io java.io java.nio.file", Names: "copyTo copyRecursively", Sink: flow.File, Takes: "@ 0",
			When: []flow.Condition{{At: "@", Type: "File Path resolve get of"}}},
		{Modules: anyModule, Names: "listOf mutableListOf arrayOf arrayListOf setOf", Does: flow.Collects},
		{Modules: anyModule, Names: "let", Does: flow.Maps, From: "@", Form: flow.AsWhole},
		{Modules: anyModule, Names: "also apply takeIf orEmpty getOrThrow", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, Names: "trimIndent trimMargin", Does: flow.Converts, From: "@"},
		{Modules: anyModule, Names: "joinToString", Does: flow.JoinsBy, From: "@", Key: "0 separator", Unless: []flow.Condition{{At: "1"}}},
		{Modules: anyModule, Names: "Regex", Does: flow.Compiles, From: "0"},
		{Modules: anyModule, Names: "toRegex", Does: flow.Compiles, From: "@"},
		{Modules: anyModule, Names: "matches", Does: flow.MatchesWhole, From: "0", Key: "@", When: []flow.Condition{{At: "@", Type: "Regex toRegex"}}},
		{Modules: anyModule, Names: "matches", Does: flow.MatchesWhole, From: "@", Key: "0"},
		{Modules: anyModule, Names: "require check", Does: flow.Asserts, From: "0", Unless: []flow.Condition{{At: "@"}}},
		{Modules: anyModule, Names: "error exitProcess", Does: flow.Halts, Unless: []flow.Condition{{At: "@"}}},
		{Modules: anyModule, Names: "readLine readln", Does: flow.Reads, Source: flow.LocalData, Unless: []flow.Condition{{At: "@"}}},
	},
}
