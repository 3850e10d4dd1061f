package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var pandasFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pandas", On: "df *_df dataframe", Names: "query eval", Sink: flow.Eval, Takes: "0 expr"},
	{Modules: "pandas", Via: fw.Direct, Names: "read_csv read_excel read_parquet", Sink: flow.File, Takes: "0", Form: flow.AsMarkup, Does: flow.Passes, When: []flow.Condition{{At: "0", Text: "."}}},
	{Modules: "pandas", Via: fw.Direct, Names: "read_sql_table", Does: flow.Drops},
}}
