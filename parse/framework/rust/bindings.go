package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var wasmBindgen = &fw.Framework{
	Name:      "wasm-bindgen",
	Unnamed:   true,
	Languages: rust,
	APIs: []fw.API{{Modules: "wasm_bindgen", Rules: []fw.Rule{
		{Names: "wasm_bindgen", On: fw.OnFunction, Role: fw.Serves, What: offered},
	}}},
}

var pyO3 = &fw.Framework{
	Name:      "PyO3",
	Unnamed:   true,
	Languages: rust,
	APIs: []fw.API{{Modules: "pyo3", Rules: []fw.Rule{
		{Names: "pyfunction pymethods pymodule", On: fw.OnFunction, Role: fw.Serves, What: offered},
	}}},
}

var napi = &fw.Framework{
	Name:      "NAPI-RS",
	Unnamed:   true,
	Languages: rust,
	APIs: []fw.API{{Modules: "napi_derive", Rules: []fw.Rule{
		{Names: "napi", On: fw.OnFunction, Role: fw.Serves, What: offered},
	}}},
}
