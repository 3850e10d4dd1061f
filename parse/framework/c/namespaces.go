package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// namespaces are the libraries of which we know only that their names are none of a repository's.
var namespaces = []*fw.Framework{
	{Name: "Abseil", Languages: cpp, Qualifiers: "absl"},
	{Name: "Eigen", Languages: cpp, Qualifiers: "Eigen"},
	{Name: "fmtlib", Languages: cpp, Qualifiers: "fmt"},
	{Name: "Folly", Languages: cpp, Qualifiers: "folly"},
	{Name: "Protocol Buffers", Languages: cpp, Qualifiers: "google"},
	{Name: "LLVM", Languages: cpp, Qualifiers: "llvm"},
	{Name: "JSON for Modern C++", Languages: cpp, Qualifiers: "nlohmann"},
	{Name: "pybind11", Languages: cpp, Qualifiers: "pybind11"},
	{Name: "GoogleTest", Languages: cpp, Qualifiers: "testing"},
}
