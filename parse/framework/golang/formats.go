package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "go-yaml", Languages: golang, Flows: decoderFlows("gopkg.in/yaml go.yaml.in/yaml"),
		Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "gopkg.in/yaml go.yaml.in/yaml", Names: "Unmarshal Decode"}}},
	{Name: "sigs.k8s.io/yaml", Languages: golang, Flows: decoderFlows("sigs.k8s.io/yaml"),
		Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "sigs.k8s.io/yaml", Names: "Unmarshal Decode"}}},
	{Name: "goccy/go-yaml", Languages: golang, Flows: decoderFlows("github.com/goccy/go-yaml"),
		Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "github.com/goccy/go-yaml", Names: "Unmarshal Decode"}}},
	{Name: "antchfx/xpath", Languages: golang, Flows: xpathFlows},
	{Name: "msgpack", Languages: golang, Flows: decoderFlows("github.com/vmihailenco/msgpack"),
		Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "github.com/vmihailenco/msgpack", Names: "Unmarshal Decode"}}},
}
