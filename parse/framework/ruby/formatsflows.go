package ruby

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var nokogiriFlows = &flow.Rules{Models: []flow.Model{
	{Modules: anyModule, Names: "xpath at_xpath", Sink: flow.XPath, Takes: "0"},
}}

var commonmarkerFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Commonmarker CommonMarker", Names: "to_html render_html", Does: flow.Passes, Cleans: flow.HTML,
		Unless: []flow.Condition{{At: "options.render.unsafe", Text: "^true$"}, {At: "1", Text: "(?i)unsafe"}}},
}}

var qrCodeFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "RQRCode", Names: "as_svg as_png as_html", Does: flow.Drops},
}}

var netLDAPFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "Net.LDAP", Names: "construct from_rfc2254", Sink: flow.LDAP, Takes: "0"},
	{Modules: "Net.LDAP", Names: "search", Sink: flow.LDAP, Takes: "base filter", Form: flow.AsMarkup},
	{Modules: "Net.LDAP", Names: "escape equals", Does: flow.Drops},
}}
