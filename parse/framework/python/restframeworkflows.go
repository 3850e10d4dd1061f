package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var restFrameworkFlows = &flow.Rules{
	Request: flow.Request{Own: "kwargs"},
	Models: []flow.Model{
		{Modules: "rest_framework", Names: "get_serializer", Does: flow.Passes, From: "data"},
		{Modules: "rest_framework", Names: "Response reverse save get_object get_queryset filter_queryset paginate_queryset get_paginated_response", Does: flow.Drops},
	},
}
