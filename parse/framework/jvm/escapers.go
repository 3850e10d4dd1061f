package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless, or prove that it is harmless or signed by the application.
var escapers = []*fw.Framework{
	{Name: "ESAPI", Languages: both, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "org.owasp", Does: flow.Passes, From: "0", Cleans: flow.HTML,
			Names: "encodeForHTML encodeForHTMLAttribute encodeForJavaScript encodeForXML forHtml forHtmlContent forHtmlAttribute forJavaScript forXml sanitize"},
		{Modules: "org.owasp", Names: "encodeForURL forUriComponent", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "org.owasp", Names: "encodeForSQL", Does: flow.Passes, From: "1", Cleans: flow.Escaped},
		{Modules: "org.owasp", Names: "encodeForOS", Does: flow.Passes, From: "1", Cleans: flow.Exec},
		{Modules: "org.owasp", Names: "encodeForLDAP encodeForDN", Does: flow.Passes, From: "0", Cleans: flow.LDAP},
		{Modules: "org.owasp", Names: "encodeForXPath", Does: flow.Passes, From: "0", Cleans: flow.XPath},
	}}},
	{Name: "jsoup", Languages: both, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "org.jsoup", Names: "clean", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "org.jsoup", Names: "connect", Sink: flow.Fetch, Takes: "0"},
	}}},
	{Name: "JJWT", Languages: both, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "io.jsonwebtoken com.auth0.jwt", Names: "parseClaimsJws parseSignedClaims verify compact sign", Does: flow.Drops},
	}}},
}
