package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// formats build objects from untrusted data.
var formats = []*fw.Framework{
	{Name: "SnakeYAML", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "org.yaml.snakeyaml", Names: "load loadAs loadAll"}}},
	{Name: "XStream", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "com.thoughtworks.xstream", Names: "fromXML"}}},
	{Name: "Kryo", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "com.esotericsoftware.kryo", Names: "readClassAndObject"}}},
	{Name: "Fastjson", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "com.alibaba.fastjson", Names: "parseObject"}}},
	{Name: "Commons Lang", Languages: both, Sinks: []fw.Sink{{Class: fw.Deserializes, Modules: "org.apache.commons.lang3.SerializationUtils", Names: "deserialize"}}},
}
