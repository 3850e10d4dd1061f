package ruby

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var nokogiriFlows = &flow.Rules{Models: []flow.Model{
	{Modules: anyModule, Names: "xpath at_xpath", Sink: flow.XPath, Takes: "0"},
}}

var netLDAPFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Net.LDAP", Names: "construct from_rfc2254", Sink: flow.LDAP, Takes: "0"},
	{Modules: "Net.LDAP", Names: "search", Sink: flow.LDAP, Takes: "base filter", Form: flow.AsMarkup},
	{Modules: "Net.LDAP", Names: "escape equals", Does: flow.Drops},
}}
