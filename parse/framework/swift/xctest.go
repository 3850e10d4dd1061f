package swift

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var xcTest = &fw.Framework{
	Name:      "XCTest",
	Unnamed:   true,
	Languages: swift,
	Suite:     &fw.Suite{Tests: "test*", Around: "setUp setUpWithError tearDown tearDownWithError"},
	Prelude: `
-- global.swift --
func XCTUnwrap<T>(_ value: T, _ message: String = "") -> T {}
func XCTAssertEqual<T>(_ a: T, _ b: T, _ message: String = "") {}
func XCTAssertNotEqual<T>(_ a: T, _ b: T, _ message: String = "") {}
`,
}
