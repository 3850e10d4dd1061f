package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "SnakeYAML", Languages: both, Flows: snakeYAMLFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "org.yaml.snakeyaml", Names: "load loadAs loadAll"}}},
	{Name: "XStream", Languages: both, Flows: xStreamFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "com.thoughtworks.xstream", Names: "fromXML"}}},
	{Name: "Kryo", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "com.esotericsoftware.kryo", Names: "readClassAndObject"}}},
	{Name: "Fastjson", Languages: both, Flows: fastjsonFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "com.alibaba.fastjson", Names: "parseObject"}}},
	{Name: "Jackson", Languages: both, Flows: jacksonFlows},
	{Name: "Hessian", Languages: both, Flows: hessianFlows},
	{Name: "Commons Digester", Languages: both, Flows: digesterFlows},
	{Name: "Hutool", Languages: both, Flows: hutoolFlows},
	{Name: "Commons IO", Languages: both, Flows: commonsIOFlows},
	{Name: "Commons Lang", Languages: both, Flows: commonsLangFlows, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "org.apache.commons.lang3.SerializationUtils", Names: "deserialize"}}},
}
