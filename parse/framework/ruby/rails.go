package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var rails = &fw.Framework{
	Name:      "Rails",
	Languages: ruby,
	Prelude: `
Active Record. A relation is taken for the class of its records.
-- global.rb --
module ActiveRecord
  class Connection; end
  class Base
    singleton "() -> singleton(instance)", %w[all where not or and order reorder limit offset joins left_joins left_outer_joins includes
      preload eager_load references group having distinct from merge none unscoped unscope readonly lock reload reverse_order rewhere
      compact uniq page strict_loading create_with extending excluding without in_order_of]
    singleton "() { (instance) -> void } -> instance", %w[find find_by find_by! find_by_id first first! last last! second take take! sole find_sole_by sample create_or_find_by create_or_find_by! build create create!
      find_or_create_by find_or_create_by! find_or_initialize_by first_or_create first_or_initialize detect min_by max_by]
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
	// The front end spells out each route of config/routes.rb as a call of match.
	APIs: []fw.API{{Modules: "ActionDispatch", Rules: []fw.Rule{
		{Names: "match", Via: fw.Direct, Path: "0", Methods: "1", Target: "2"},
	}}},
	Declarations: []fw.Declaration{
		{
			What: "action", Names: "*", Exported: true,
			Bases: "ApplicationController ActionController.Base ActionController.API ActionController.Metal Devise*Controller",
		},
		{What: "channel action", Names: "*", Exported: true, Bases: "ActionCable.Channel.Base"},
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "ActiveRecord", Names: "find_by_sql count_by_sql execute exec_query exec_update exec_delete " +
			"select_all select_one select_rows select_value select_values update_all"},
		{Class: fw.RunsSQL, Modules: "Arel", Via: fw.Direct, Names: "sql"},
		{Class: fw.RunsCode, Modules: "String", Names: "constantize safe_constantize"},
		{Class: fw.TouchesFile, Modules: "ActionController ApplicationController", Names: "send_file"},
	},
}
