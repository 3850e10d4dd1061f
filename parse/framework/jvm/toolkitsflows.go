package jvm

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var hutoolFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "cn.hutool.http", Via: "HttpUtil HttpRequest", Sink: flow.Fetch, Takes: "0",
		Names: "get post put delete createGet createPost downloadString downloadBytes downloadFile"},
	{Modules: "cn.hutool.core", Via: "FileUtil", Sink: flow.File, Takes: "0",
		Names: "readBytes readString readUtf8String readLines getInputStream getOutputStream del touch mkdir"},
	{Modules: "cn.hutool.core", Via: "FileUtil", Names: "writeBytes writeString writeUtf8String writeFromStream", Sink: flow.File, Takes: "1"},
	{Modules: "cn.hutool.core", Via: "FileUtil FileNameUtil", Names: "getName extName mainName", Does: flow.Passes, From: "0", Cleans: flow.File},
	{Modules: "cn.hutool.core", Via: "RuntimeUtil", Names: "exec execForStr execForLines", Sink: flow.Exec, Takes: "0+", Form: flow.AsCommand},
	{Modules: "cn.hutool.core", Via: "StrUtil CharSequenceUtil", Names: "format", Does: flow.Formats, From: "1+", Key: "0"},
	{Modules: "cn.hutool", Via: "HtmlUtil EscapeUtil", Names: "escape escapeHtml4 filter cleanHtmlTag", Does: flow.Passes, From: "0", Cleans: flow.HTML},
}}

var guavaFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "com.google.common.io", Via: "Files", Sink: flow.File, Takes: "0",
		Names: "toByteArray readLines asByteSource asCharSource asByteSink asCharSink newReader newWriter"},
	{Modules: "com.google.common.io", Via: "Files", Names: "write", Sink: flow.File, Takes: "1"},
	{Modules: "com.google.common.io", Via: "Files", Names: "getFileExtension getNameWithoutExtension", Does: flow.Passes, From: "0", Cleans: flow.File},
	{Modules: "com.google.common", Via: "htmlEscaper", Names: "escape", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	{Modules: "com.google.common.base", Via: "Preconditions", Names: "checkArgument checkState", Does: flow.Asserts, From: "0"},
	{Modules: "com.google.common.base", Via: "Preconditions Strings", Names: "checkNotNull nullToEmpty", Does: flow.Keeps, From: "0"},
}}

var digesterFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.apache.commons.digester org.apache.commons.digester3", Names: "setFeature", Does: flow.Labels, Label: flow.RefusesEntities,
		When: []flow.Condition{{At: "0", Text: "disallow-doctype|external-general"}}},
	{Modules: "org.apache.commons.digester org.apache.commons.digester3", Names: "parse", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
		Unless: []flow.Condition{{At: "@", Label: flow.RefusesEntities}}},
}}
