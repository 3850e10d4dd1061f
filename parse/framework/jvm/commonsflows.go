package jvm

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

// commonsLangFlows includes Commons Text, to which its escapes have moved.
var commonsLangFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.apache.commons", Names: "escapeHtml escapeHtml3 escapeHtml4 escapeXml escapeXml10 escapeXml11", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	{Modules: "org.apache.commons", Names: "unescapeHtml unescapeHtml4", Does: flow.Passes, From: "0", Undoes: flow.HTML},
	{Modules: "org.apache.commons", Names: "escapeSql", Does: flow.Passes, From: "0", Cleans: flow.Escaped},
	{Modules: "org.apache.commons", Via: "StringUtils", Names: "isNumeric isAlpha isAlphanumeric", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
	{Modules: "org.apache.commons", Via: "StringUtils", Names: "equals equalsIgnoreCase", Does: flow.Equals, From: "0", Key: "1"},
	{Modules: "org.apache.commons", Via: "NumberUtils", Names: "toInt toLong toDouble createInteger", Does: flow.Drops},
	{Modules: "org.apache.commons", Via: "NumberUtils", Names: "isDigits isCreatable isParsable", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
	{Modules: "org.apache.commons", Via: "StringUtils", Names: "trim strip trimToEmpty trimToNull lowerCase upperCase", Does: flow.Converts, From: "0"},
	{Modules: "org.apache.commons", Via: "StringUtils", Names: "startsWith", Does: flow.StartsWith, From: "0", Key: "1"},
	{Modules: "org.apache.commons", Via: "ArrayUtils", Names: "contains", Does: flow.IsAmong, From: "1", Key: "0"},
	{Modules: "org.apache.commons.text", Via: "createInterpolator", Names: "replace", Sink: flow.Eval, Takes: "0"},
}}

var commonsIOFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.apache.commons", Via: "FilenameUtils", Names: "getName getBaseName getExtension", Does: flow.Passes, From: "0", Cleans: flow.File},
	{Modules: "org.apache.commons", Via: "FileUtils", Sink: flow.File, Takes: "0",
		Names: "readFileToString readFileToByteArray readLines write writeStringToFile writeByteArrayToFile forceDelete deleteQuietly deleteDirectory openInputStream openOutputStream"},
	{Modules: "org.apache.commons", Via: "FileUtils", Names: "copyFile moveFile copyDirectory moveDirectory copyFileToDirectory", Sink: flow.File, Takes: "0 1"},
	{Modules: "org.apache.commons", Via: "FileUtils", Names: "copyInputStreamToFile copyToFile copyURLToFile", Sink: flow.File, Takes: "1"},
	{Modules: "org.apache.commons", Via: "FileUtils", Names: "copyURLToFile", Sink: flow.Fetch, Takes: "0"},
	{Modules: "org.apache.commons.io", Via: "IOUtils", Names: "copy copyLarge", Does: flow.Fills, From: "0", Into: "1"},
	{Modules: "org.apache.commons.fileupload", Via: "FileItem", Names: "write", Sink: flow.File, Takes: "0"},
	{Modules: "org.apache.commons.io", Via: "IOUtils", Names: "toByteArray toString", Sink: flow.Fetch, Takes: "0",
		When: []flow.Condition{{At: "0", Type: "URL URI create"}}},
}}

var commonsExecFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.apache.commons.exec", Names: "addArgument addArguments", Does: flow.Keeps, From: "@"},
}}
