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
	validations fw.Words = "before_validation validate after_validation"
	saves       fw.Words = "before_save around_save after_save after_commit after_save_commit"
)

var recordHooks = []fw.Convention{
	{
		NamedBy: validations + " " + saves + " before_create around_create after_create after_create_commit", Occasion: "create",
		RunBy: onRecords("save save! create create! find_or_create_by find_or_create_by! create_or_find_by"),
	},
	{
		NamedBy: validations + " " + saves + " before_update around_update after_update after_update_commit", Occasion: "update",
		RunBy: onRecords("save save! update update! update_attributes update_attributes!"),
	},
	{NamedBy: saves + " before_update around_update after_update after_update_commit", Occasion: "update", RunBy: onRecords("update_attribute")},
	{NamedBy: validations, RunBy: onRecords("valid? invalid? validate!")},
	{NamedBy: "before_destroy around_destroy after_destroy after_commit after_destroy_commit", Occasion: "destroy", RunBy: onRecords("destroy destroy! destroy_all destroy_by")},
	{NamedBy: "after_touch", RunBy: onRecords("touch")},
}

var minitest = &fw.Framework{
	Name:      "Minitest",
	Languages: ruby,
	Suite:     &fw.Suite{Tests: "test_*", Blocks: "test it", Around: "setup teardown before_setup after_setup before_teardown after_teardown"},
}
