// Package rust holds the frameworks of Rust.
package rust

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	tokio,
	asyncStd,
	smol,
	ntex,
	axum,
	actix,
	rocket,
	warp,
	tauri,
	cosmWasm,
	anchor,
	mcp,
	lambda,
	tonic,
	clap,
	wasmBindgen,
	pyO3,
	napi,
	reqwest,
	anyhow,
	onceCell,
	parkingLot,
}, databases, processes, interpreters, formats, files, network)

const rust fw.Words = "rust"

// offered is what a function is that code in another language may call.
const offered = "function offered to another language"

// asyncMain describes the attribute by which a runtime starts a program: `#[tokio::main]`.
func asyncMain(module fw.Words) fw.API {
	return fw.API{Modules: module, Rules: []fw.Rule{{Names: "main", On: fw.OnFunction, Role: fw.Serves, Class: fw.Server, What: "main of an async runtime"}}}
}
