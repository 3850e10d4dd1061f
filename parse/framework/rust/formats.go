package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "bincode", Languages: rust, Flows: typedData("bincode"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "bincode", Names: "deserialize deserialize_from decode_from_slice"}}},
	{Name: "serde_yaml", Languages: rust, Flows: typedData("serde_yaml"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "serde_yaml", Names: "from_str from_slice from_reader"}}},
	{Name: "serde-pickle", Languages: rust, Flows: typedData("serde_pickle"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "serde_pickle", Names: "from_slice from_reader"}}},
	{Name: "rmp-serde", Languages: rust, Flows: typedData("rmp_serde"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "rmp_serde", Names: "from_slice from_read"}}},
	{Name: "Ciborium", Languages: rust, Flows: typedData("ciborium"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "ciborium", Names: "from_reader"}}},
	{Name: "serde_cbor", Languages: rust, Flows: typedData("serde_cbor"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "serde_cbor", Names: "from_slice from_reader"}}},
	{Name: "Postcard", Languages: rust, Flows: typedData("postcard"), Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "postcard", Names: "from_bytes"}}},
}
