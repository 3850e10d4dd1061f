package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var standardHooks = []fw.Convention{
	{Names: ".to_s", RunBy: []fw.Handover{{Calls: "puts print warn String", Of: "0+"}, {Modules: "Kernel Object", Calls: "puts print warn String", Of: "0+"}}},
	{Names: ".inspect", RunBy: []fw.Handover{{Calls: "p pp", Of: "0+"}, {Modules: "Kernel Object", Calls: "p pp", Of: "0+"}}},
	{Names: ".to_json", RunBy: []fw.Handover{{Modules: "JSON", Calls: "generate pretty_generate dump", Of: "0", Depth: fw.Items}}},
	{Names: ".each", Bases: "Enumerable", RunBy: []fw.Handover{
		{Modules: "Enumerable", Calls: "map flat_map select filter reject find detect to_a first sort sort_by sum min max count reduce inject include? any? all? group_by each_with_index each_with_object", Of: fw.Receiver},
	}},
}

func onRecords(calls fw.Words) []fw.Handover {
	return []fw.Handover{{Modules: "ActiveRecord ActiveModel", Calls: calls, Of: fw.Receiver, Classes: true, Depth: fw.Items}}
}

const (
	creating fw.Words = "save save! create create! find_or_create_by find_or_create_by! create_or_find_by"
	updating fw.Words = "save save! update update! update_attributes update_attributes!"
)

var recordHooks = []fw.Convention{
	{NamedBy: "before_validation validate after_validation", RunBy: onRecords("valid? invalid? validate! update update! " + creating)},
	{NamedBy: "before_save around_save after_save after_commit after_save_commit", RunBy: onRecords("update update! update_attribute " + creating)},
	{NamedBy: "before_create around_create after_create after_create_commit", RunBy: onRecords(creating)},
	{NamedBy: "before_update around_update after_update after_update_commit", RunBy: onRecords("update_attribute " + updating)},
	{NamedBy: "before_destroy around_destroy after_destroy after_destroy_commit", RunBy: onRecords("destroy destroy! destroy_all destroy_by")},
	{NamedBy: "after_touch", RunBy: onRecords("touch")},
}

var minitest = &fw.Framework{
	Name:      "Minitest",
	Languages: ruby,
	Suite:     &fw.Suite{Tests: "test_*", Blocks: "test it", Around: "setup teardown before_setup after_setup before_teardown after_teardown"},
}
