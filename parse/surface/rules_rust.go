package surface

var rustRules = language{
	keys: "rust",
	libraries: []library{
		{framework: "axum", modules: "axum aide::axum", style: trimmed, rules: []rule{
			{names: "new default", via: "Router ApiRouter MethodRouter", role: makes},
			{names: lowerVerbs + " any", via: "routing method_routing", role: makes, method: named, target: "0"},
			{names: "on", via: "routing method_routing", role: makes, methods: "0", target: "1"},
		}},
		{framework: "axum", modules: "axum aide::axum", types: "Router ApiRouter MethodRouter any " + lowerVerbs, style: trimmed, rules: []rule{
			{names: lowerVerbs, method: named, target: "0"},
			{names: "route api_route nest nest_service", trait: onlyRouters, path: "0", target: "1"},
			{names: "merge", trait: onlyRouters, target: "0"},
			{names: "fallback", trait: subtree, target: "0"},
			{names: "layer route_layer", role: installs, target: "0"},
		}},
		{framework: "actix-web", modules: "actix_web actix_web_codegen", rules: []rule{
			{names: lowerVerbs, on: onFunction, role: annotates, method: named, path: "0"},
			{names: "route", on: onFunction, role: annotates, methods: "method", path: "0"},
			{names: "main", on: onFunction, role: serves, class: server, what: "main"},
			{names: "new", via: "App Route", role: makes},
			{names: "new", via: "Scope Resource", role: makes, path: "0"},
			{names: "scope resource", via: "web", role: makes, path: "0"},
			{names: lowerVerbs + " route", via: "web", on: inCall, role: makes, method: named},
			{names: "method", via: "web", role: makes, methods: "0"},
			{names: "to", via: "web", role: makes, target: "0"},
		}},
		{framework: "actix-web", modules: "actix_web", types: "App Scope ServiceConfig Resource Route scope resource route method " + lowerVerbs, rules: []rule{
			{names: "service", trait: onlyRouters, target: "0"},
			{names: "route", trait: onlyRouters | optionalPath, path: "0", target: "last"},
			{names: "configure", trait: lends | onlyRouters},
			{names: "method", role: narrows, methods: "0"},
			{names: "to " + lowerVerbs, method: named, target: "0"},
			{names: "wrap wrap_fn", role: installs, target: "0"},
		}},
		{framework: "Rocket", modules: "rocket", style: trimmed, rules: []rule{
			{names: lowerVerbs, on: onFunction, role: annotates, method: named, path: "0"},
			{names: "main launch", on: onFunction, role: serves, class: server, what: "main"},
			{names: "mount", trait: onlyRouters, path: "0", target: "1"},
		}},
		{framework: "warp", modules: "warp", rules: []rule{
			{names: "and_then then map", via: "and path get post put patch delete any", role: serves, what: "handler", target: "0"},
		}},
		{modules: "tokio async_std smol_potat ntex", rules: []rule{
			{names: "main", on: onFunction, role: serves, class: server, what: "main of an async runtime"},
		}},
		{framework: "Tauri", modules: "tauri", rules: []rule{
			{names: "command", on: onFunction, role: serves, what: "command"},
		}},
		{modules: "wasm_bindgen pyo3 napi_derive", rules: []rule{
			{names: "wasm_bindgen pyfunction pymethods pymodule napi", on: onFunction, role: serves, what: "function offered to another language"},
		}},
		{framework: "CosmWasm", modules: "cosmwasm_std", rules: []rule{
			{names: "entry_point", on: onFunction, role: serves, what: "entry point"},
		}},
		{framework: "Anchor", modules: "anchor_lang", rules: []rule{
			{names: "program", on: onClass, role: serves, what: "instruction"},
		}},
		{framework: "MCP", modules: "rmcp", rules: []rule{
			{names: "tool", on: onFunction, role: serves, what: "tool"},
		}},
		{framework: "Lambda", modules: "lambda_runtime lambda_http", rules: []rule{
			{names: "service_fn handler_fn", role: serves, what: "handler", target: "0"},
		}},
		{rules: []rule{
			{names: "no_mangle export_name", on: onFunction, role: serves, what: "function offered to another language"},
		}},
	},
	declarations: []declaration{
		{framework: "tonic", what: "method", imports: "tonic", parameters: "*Request<*", exported: true},
		{framework: "clap", what: "command line", class: command, names: "main", imports: "clap structopt"},
	},
	sinks: []sink{
		{runsCommand, "std::process tokio::process async_std::process async_process", "Command", "new"},
		{runsCommand, "libc nix duct", "", "system execv execve execvp popen cmd"},
		{runsSQL, "sqlx", direct, "query query_as query_scalar query_with query_as_with raw_sql"},
		{runsSQL, "sqlx", "", "execute fetch fetch_all fetch_one fetch_optional"},
		{runsSQL, "rusqlite postgres tokio_postgres deadpool_postgres mysql mysql_async sea_orm", "",
			"execute execute_batch batch_execute execute_unprepared prepare prepare_cached query query_row query_one query_opt query_all query_drop simple_query exec from_string"},
		{runsSQL, "diesel diesel_async", "", "sql_query sql execute load first get_result get_results batch_execute"},
		{runsCode, "libloading", "Library", "new"},
		{runsCode, "rhai mlua rlua boa_engine", "", "eval run exec"},
		{deserializes, "bincode serde_yaml serde_pickle rmp_serde ciborium serde_cbor postcard", "", "deserialize deserialize_from decode_from_slice from_str from_slice from_reader from_read from_bytes"},
		{touchesFile, "std::fs tokio::fs async_std::fs fs_err", ". File OpenOptions new read write create append truncate options",
			"open read_to_string read_dir remove_file remove_dir remove_dir_all rename copy create_dir create_dir_all"},
		{touchesFile, "std::fs tokio::fs async_std::fs fs_err", direct, "read write"},
		{touchesFile, "std::fs tokio::fs async_std::fs fs_err actix_files", "File NamedFile", "create open open_async"},
		{connects, "reqwest reqwest_middleware ureq awc", ". blocking Client ClientWithMiddleware Agent new build", lowerVerbs + " request execute"},
		{connects, "std::net tokio::net async_std::net", "", "connect connect_timeout"},
	},
}
