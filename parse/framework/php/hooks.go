package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var standardHooks = []fw.Convention{
	{Names: ".jsonSerialize", RunBy: []fw.Handover{{Calls: "json_encode", Of: "0", Depth: fw.Items}}},
	{Names: ".__toString", RunBy: []fw.Handover{{Calls: "strval sprintf printf implode", Of: "0+"}}},
	{Names: ".__serialize .__sleep", Either: true, RunBy: []fw.Handover{{Calls: "serialize", Of: "0"}}},
	{Names: ".count", Bases: "Countable", RunBy: []fw.Handover{{Calls: "count", Of: "0"}}},
	{Names: ".getIterator", Bases: "IteratorAggregate", RunBy: []fw.Handover{{Calls: "iterator_to_array iterator_count", Of: "0"}}},
}

var doctrineHooks = []fw.Convention{
	{Marks: "PrePersist PostPersist PreUpdate PostUpdate", RunBy: []fw.Handover{{Modules: "Doctrine", Calls: "persist", Of: "0"}}},
	{Marks: "PreRemove PostRemove", RunBy: []fw.Handover{{Modules: "Doctrine", Calls: "remove", Of: "0"}}},
}

var phpUnit = &fw.Framework{
	Name:      "PHPUnit",
	Languages: php,
	Suite: &fw.Suite{
		Tests: "test*", TestMarks: "Test", Around: "setUp tearDown setUpBeforeClass tearDownAfterClass assertPreConditions assertPostConditions",
		AroundMarks: "Before After BeforeClass AfterClass", Sources: "DataProvider",
	},
}
