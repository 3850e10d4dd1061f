package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var alchemyFlows = &flow.Rules{
	Records: "Model SQLModel DeclarativeBase declarative_base Document",
}
