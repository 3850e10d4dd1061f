package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "dill", Languages: python, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "dill", Via: ". Unpickler", Names: "load loads"}}},
	{Name: "cloudpickle", Languages: python, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "cloudpickle", Via: fw.Direct, Names: "load loads"}}},
	{Name: "jsonpickle", Languages: python, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "jsonpickle", Via: ". Unpickler", Names: "loads decode"}}},
	{Name: "Joblib", Languages: python, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "joblib", Via: fw.Direct, Names: "load"}}},
	{Name: "PyTorch", Languages: python, Flows: torchFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "torch", Via: fw.Direct, Names: "load"}}},
	{Name: "PyYAML", Languages: python, Flows: yamlFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "yaml", Via: fw.Direct, Names: "load load_all unsafe_load unsafe_load_all full_load full_load_all"}}},
	{Name: "NumPy", Languages: python, Flows: numPyFlows},
	{Name: "elementpath", Languages: python, Flows: elementPathFlows},
	{Name: "lxml", Languages: python, Flows: lxmlFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "lxml", Via: "ElementTree etree", Names: "parse fromstring parseString XML"}}},
}
