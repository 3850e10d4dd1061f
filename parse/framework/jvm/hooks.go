package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var jdkHooks = []fw.Convention{
	{Names: ".toString", RunBy: []fw.Handover{
		{Modules: "java.io PrintStream String StringBuilder StringBuffer java.util.Objects java.util.Arrays java.lang", Calls: "print println printf format formatted valueOf append toString", Of: "0+", Depth: fw.Items},
		{Modules: "System", Calls: "print println printf", Of: "0+", Depth: fw.Items},
		{Calls: "print println", Of: "0"},
		{Modules: "org.slf4j org.apache.logging.log4j", Calls: "trace debug info warn error", Of: "1+"},
	}},
	{Names: ".equals", RunBy: []fw.Handover{{Modules: "java.util.Objects", Calls: "equals", Of: "0"}, {Modules: "org.junit kotlin.test", Calls: "assertEquals assertNotEquals", Of: "0"}}},
	{Names: ".hashCode", RunBy: []fw.Handover{{Modules: "java.util.Objects", Calls: "hash hashCode", Of: "0+"}}},
	{Names: ".compareTo", Bases: "Comparable", RunBy: []fw.Handover{{Modules: "java.util.Collections java.util.Arrays", Calls: "sort min max", Of: "0", Depth: fw.Items}}},
	{Names: ".compare", Bases: "Comparator", RunBy: []fw.Handover{{Modules: "java.util kotlin.collections", Calls: "sort sorted sortedWith min max TreeMap TreeSet PriorityQueue", Of: "0+"}}},
	{Names: ".run .call", Bases: "Runnable Callable Thread TimerTask", RunBy: []fw.Handover{
		{Modules: "java.util", Calls: "execute submit schedule scheduleAtFixedRate scheduleWithFixedDelay runAsync invokeAll invokeAny FutureTask", Of: "0", Depth: fw.Items},
		{Calls: "Thread", Of: "0+"},
		{Modules: "Thread java.lang.Thread", Calls: "start startVirtualThread", Of: fw.Receiver + " 0"},
	}},
}

func onEntities(calls fw.Words) []fw.Handover {
	return []fw.Handover{{Modules: "jakarta.persistence javax.persistence org.hibernate org.springframework.data", Calls: calls, Of: "0", Depth: fw.Items}}
}

var persistence = &fw.Framework{
	Name:      "Jakarta Persistence",
	Languages: both,
	Reflection: fw.Reflection{Hooks: []fw.Convention{
		{Marks: "PrePersist PostPersist", RunBy: onEntities("persist merge save saveAll saveAndFlush saveOrUpdate")},
		{Marks: "PreUpdate PostUpdate", RunBy: onEntities("merge update save saveAll saveAndFlush saveOrUpdate")},
		{Marks: "PreRemove PostRemove", RunBy: onEntities("remove delete deleteAll")},
	}},
}
