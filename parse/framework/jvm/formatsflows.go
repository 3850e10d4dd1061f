package jvm

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var snakeYAMLFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.yaml.snakeyaml", Names: "Yaml", Does: flow.Labels, Label: flow.RefusesEntities, When: []flow.Condition{{At: "0", Type: "SafeConstructor"}}},
	{Modules: "org.yaml.snakeyaml", Names: "load loadAs loadAll", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		Unless: []flow.Condition{{At: "@", Label: flow.RefusesEntities}}},
}}

var xStreamFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "com.thoughtworks.xstream", Names: "allowTypes allowTypeHierarchy allowTypesByWildcard", Does: flow.Labels, Label: flow.RefusesEntities},
	{Modules: "com.thoughtworks.xstream", Names: "fromXML unmarshal", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		Unless: []flow.Condition{{At: "@", Label: flow.RefusesEntities}}},
}}

var jacksonFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "com.fasterxml.jackson tools.jackson", Names: "enableDefaultTyping activateDefaultTyping", Does: flow.Labels, Label: flow.LoadsEntities},
	{Modules: "com.fasterxml.jackson tools.jackson", Names: "readValue readValues treeToValue", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		When: []flow.Condition{{At: "@", Label: flow.LoadsEntities}}},
	{Modules: "com.fasterxml.jackson tools.jackson", Names: "readValue readTree convertValue treeToValue writeValueAsString", Does: flow.Passes, From: "0"},
	{Modules: "com.fasterxml.jackson tools.jackson", Names: "asInt asLong asDouble asBoolean writeValue", Does: flow.Drops},
}}

var fastjsonFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "com.alibaba.fastjson com.alibaba.fastjson2", Names: "parse parseObject parseArray", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		When: []flow.Condition{{At: "1+", Text: "SupportAutoType"}}},
	{Modules: "com.alibaba.fastjson com.alibaba.fastjson2", Names: "parse parseObject parseArray", Does: flow.Passes, From: "0"},
}}

var hessianFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "com.caucho.hessian", Names: "readObject", Sink: flow.Deserialize, Takes: "@"},
}}
