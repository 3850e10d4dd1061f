package main

// snippets are what an edit adds in one language. NAME stands for a name that is new to the repository.
type snippets struct {
	function  string // stands after another; each has a parameter that it uses
	parameter string
	self      string // before the name in a method's call of itself
	imports   string
	header    string // matches the lines that must come before an import
	opens     string // ends the line before a function's body, if it is not {
}

var (
	cSnippets = snippets{
		function: "int NAME(int x) { return x + 1; }", parameter: "int NAME", imports: "#include <fenv.h> // NAME",
	}
	javascriptSnippets = snippets{
		function: "function NAME(x) { return x.length; }", parameter: "NAME = null", self: "this.", imports: `import * as NAME from "node:os";`, header: `^#!`,
	}
)

// snippetsOf is by the keys of languages.
var snippetsOf = map[string]snippets{
	"c": cSnippets, "cpp": cSnippets, "javascript": javascriptSnippets, "typescript": javascriptSnippets,
	"c_sharp": {function: "static int NAME(string x) { return x.Length; }", parameter: "int NAME = 0", imports: "using System.Buffers; // NAME"},
	"go": {
		function: "func NAME(x string) int { return len(x) }", parameter: "NAME int", imports: `import NAME "container/ring"`, header: `^package `,
	},
	"java": {
		function: "static int NAME(String x) { return x.length(); }", parameter: "int NAME", imports: "import java.util.BitSet; // NAME", header: `^package `,
	},
	"kotlin": {
		function: "fun NAME(x: String): Int { return x.length }", parameter: "NAME: Int = 0", imports: "import java.util.BitSet // NAME", header: `^package `,
	},
	"php": {
		function: "function NAME($x) { return strlen($x); }", parameter: "$NAME = null", self: "$this->", imports: `use Vendor\NAME;`,
		header: `^(<\?php|declare\(|namespace )`,
	},
	"python": {
		function: "def NAME(x): return len(x)", parameter: "NAME=None", self: "self.", imports: "import colorsys as NAME", header: `^(#!|from __future__ )`, opens: ":",
	},
	"ruby":     {function: "def NAME(x); x.length; end", parameter: "NAME = nil", imports: `require "etc" # NAME`, header: `^#!`, opens: "\n"},
	"rust":     {function: "fn NAME(x: &str) -> usize { x.len() }", parameter: "NAME: usize", self: "Self::", imports: "use std::mem as NAME;", header: `^(//!|#!\[.*\]$)`},
	"solidity": {function: "function NAME(uint256 x) pure returns (uint256) { return addmod(x, 1, 2); }", parameter: "uint256 NAME", imports: `import "NAME.sol";`},
	"swift":    {function: "func NAME(x: String) -> Int { return x.count }", parameter: "NAME: Int = 0", imports: "import Dispatch // NAME"},
}

// scriptMethod is the new function that follows a method in JavaScript and TypeScript.
const scriptMethod = "NAME(x) { return x.length; }"
