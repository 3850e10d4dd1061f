package ruby

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var activeRecordFlows = &flow.Rules{
	Records: "Base ApplicationRecord Document",
	Keys:    "@* lft rgt",
	Models: []flow.Model{
		{Modules: "ActiveRecord", On: "connection", Sink: flow.SQL, Takes: "0.0 0", Form: flow.AsBody,
			Names: "find_by_sql count_by_sql execute exec_query exec_insert exec_update exec_delete select_all select_one select_rows select_value select_values"},
		{Modules: "ActiveRecord", Via: "Base", Sink: flow.SQL, Takes: "0.0 0", Form: flow.AsMarkup, Does: flow.Drops,
			Names: "where not rewhere having find_by find_by! exists? update_all delete_by destroy_by joins from select reselect pluck group order reorder lock count sum " +
				"average minimum maximum"},
		{Modules: anyModule, Names: "where having joins", Sink: flow.SQL, Takes: "0", Form: flow.AsBody, Does: flow.Drops, When: []flow.Condition{{At: "0", Text: `\s`}}},
		{Modules: "ActiveRecord", Does: flow.Saves, From: "*",
			Names: "create create! update update! assign_attributes update_columns update_attributes build find_or_create_by"},
		{Modules: anyModule, Names: "sanitize_sql sanitize_sql_array sanitize_sql_for_conditions sanitize_sql_for_order", Does: flow.Passes, From: "0.0 0", Cleans: flow.SQL},
		{Modules: anyModule, Names: "quote quote_column_name quote_table_name", Does: flow.Passes, From: "0", Cleans: flow.SQL},
		{Modules: anyModule, Names: "find find_by_id", Does: flow.Drops, When: []flow.Condition{{At: "0"}}},
		{Modules: anyModule, Names: "id ids table_name find_by find_by! where", Does: flow.Drops},
	},
}
