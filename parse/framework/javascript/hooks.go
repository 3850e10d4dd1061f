package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var standardHooks = []fw.Convention{
	{Names: ".toJSON", RunBy: []fw.Handover{{Modules: "JSON", Calls: "stringify", Of: "0", Depth: fw.Fields}, {Modules: "express", Calls: "json", Of: "0", Depth: fw.Fields}}},
	{Names: ".toString", RunBy: []fw.Handover{{Calls: "String", Of: "0"}}},
	{Names: ".valueOf", RunBy: []fw.Handover{{Calls: "Number", Of: "0"}}},
	{Names: ".connectedCallback .disconnectedCallback .adoptedCallback .attributeChangedCallback .observedAttributes", RunBy: []fw.Handover{
		{Modules: "customElements window CustomElementRegistry", Calls: "define", Of: "1", Classes: true},
	}},
	{Names: ".handleEvent", RunBy: []fw.Handover{{Modules: "document window EventTarget Element HTMLElement", Calls: "addEventListener", Of: "1"}}},
}

var streamHooks = []fw.Convention{
	{Names: "._write ._writev ._transform ._flush ._final", Bases: "Writable Transform Duplex", RunBy: []fw.Handover{
		{Modules: "stream", Calls: "write end", Of: fw.Receiver}, {Modules: "stream fs process http zlib", Calls: "pipe pipeline", Of: "0+"},
	}},
	{Names: "._read", Bases: "Readable Duplex", RunBy: []fw.Handover{{Modules: "stream", Calls: "read pipe pipeline resume", Of: fw.Receiver + " 0"}}},
}

func onEntities(calls fw.Words) []fw.Handover {
	return []fw.Handover{{Modules: "typeorm", Calls: calls, Of: fw.Receiver + " 0", Depth: fw.Items}}
}

var typeORMHooks = []fw.Convention{
	{Marks: "BeforeInsert AfterInsert", RunBy: onEntities("save insert")},
	{Marks: "BeforeUpdate AfterUpdate", RunBy: onEntities("save")},
	{Marks: "BeforeRemove AfterRemove", RunBy: onEntities("remove")},
	{Marks: "BeforeSoftRemove AfterSoftRemove", RunBy: onEntities("softRemove")},
	{Marks: "AfterLoad", RunBy: onEntities("find findBy findOne findOneBy findOneOrFail findOneByOrFail findAndCount")},
}
