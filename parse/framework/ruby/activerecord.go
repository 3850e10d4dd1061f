package ruby

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// activeRecord makes queries lazily, so each call that selects rows is a sink.
var activeRecord = &fw.Framework{
	Name:       "Active Record",
	Languages:  ruby,
	Flows:      activeRecordFlows,
	Reflection: fw.Reflection{Hooks: recordHooks},
	Prelude: `
A relation is taken for the class of its records.
-- global.rb --
module ActiveRecord
  class Connection; end
  class Base
    singleton "() -> singleton(instance)", %w[all where not or and order reorder limit offset joins left_joins left_outer_joins includes
      preload eager_load references group having distinct from merge none unscoped unscope readonly lock reload reverse_order rewhere
      compact uniq page strict_loading create_with extending excluding without in_order_of]
    singleton "() { (instance) -> void } -> instance", %w[find find_by find_by! find_by_id first first! last last! second take take! sole find_sole_by sample create_or_find_by create_or_find_by! build create create!
      find_or_create_by find_or_create_by! find_or_initialize_by first_or_create first_or_create! first_or_initialize detect min_by max_by]
    singleton "() { (instance) -> void } -> singleton(instance)", %w[each find_each each_with_index select reject sort sort_by any? all? none? sum filter]
    singleton "() -> Array[instance]", %w[to_a find_by_sql]
    singleton "[R] () { (instance) -> R } -> Array[R]", %w[map collect filter_map]
    singleton "[R] () { (instance) -> Array[R] } -> Array[R]", %w[flat_map]
    singleton "[R] () { (instance) -> R } -> Hash[R, instance]", %w[index_by]
    singleton "[R] () { (instance) -> R } -> Hash[R, Array[instance]]", %w[group_by]
    singleton "() -> Connection", %w[connection lease_connection]
    singleton "() -> Integer", %w[count count_by_sql update_all delete_all]
    instance "() -> self", %w[reload lock!]
  end
end
`,
	Macros: fw.Words("ActiveRecord ActiveRecord::Base").Are(ir.MacroRule{Effect: ir.InPrelude}),
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "ActiveRecord", Names: "find_by_sql count_by_sql execute exec_query exec_insert exec_update exec_delete " +
			"select_all select_one select_rows select_value select_values", Text: "0.0 0"},
		{Class: fw.RunsSQL, Modules: "Arel", Via: fw.Direct, Names: "sql", Text: "0"},
		{Class: fw.RunsSQL, Modules: "ActiveRecord", Via: "Base", Names: "where not rewhere having find_by find_by! exists? update_all delete_by destroy_by " +
			"joins from select reselect pluck group order reorder lock count sum average minimum maximum", Text: "0.0 0", If: fw.Spliced},
		{Class: fw.Queries, Modules: "ActiveRecord", Via: "Base", Names: "all where order joins includes preload eager_load find find_* first first! first_or_* last last! take take! sole " +
			"exists? pluck pick ids count sum average minimum maximum in_batches create create! create_or_* insert insert! insert_all insert_all! upsert upsert_all " +
			"save save! update update! update_* touch touch_all increment! decrement! toggle! reload lock! with_lock destroy destroy! destroy_all destroy_by delete delete_all delete_by"},
	},
}
