package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var pandasFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "pandas", On: "df *_df dataframe", Names: "query eval", Sink: flow.Eval, Takes: "0 expr"},
	{Modules: "pandas", Via: fw.Direct, Names: "read_sql_table", Does: flow.Drops},
}}
