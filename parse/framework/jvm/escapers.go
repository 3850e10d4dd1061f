package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless, or wrap calls of the standard library.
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
	{Name: "Apache Commons", Languages: both, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "org.apache.commons", Names: "escapeHtml escapeHtml3 escapeHtml4 escapeXml escapeXml10 escapeXml11", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "org.apache.commons", Names: "unescapeHtml unescapeHtml4", Does: flow.Passes, From: "0", Undoes: flow.HTML},
		{Modules: "org.apache.commons", Names: "escapeSql", Does: flow.Passes, From: "0", Cleans: flow.Escaped},
		{Modules: "org.apache.commons", Via: "FilenameUtils", Names: "getName getBaseName getExtension", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "org.apache.commons", Via: "StringUtils", Names: "isNumeric isAlpha isAlphanumeric", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
		{Modules: "org.apache.commons", Via: "StringUtils", Names: "equals equalsIgnoreCase", Does: flow.Equals, From: "0", Key: "1"},
		{Modules: "org.apache.commons", Via: "FileUtils", Sink: flow.File, Takes: "0",
			Names: "readFileToString readFileToByteArray readLines write writeStringToFile writeByteArrayToFile forceDelete deleteQuietly deleteDirectory openInputStream openOutputStream"},
		{Modules: "org.apache.commons", Via: "FileUtils", Names: "copyFile moveFile copyInputStreamToFile copyToFile", Sink: flow.File, Takes: "1"},
	}}},
	{Name: "jsoup", Languages: both, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "org.jsoup", Names: "clean", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "org.jsoup", Names: "connect", Sink: flow.Fetch, Takes: "0"},
	}}},
}
