// Package c holds the frameworks of C and C++.
package c

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	libc,
	stdcpp,
	windows,
	libFuzzer,
	jni,
	linux,
	grpc,
	qt,
	boost,
}, databases, interpreters, formats, network, namespaces)

const both, cpp fw.Words = "c cpp", "cpp"
