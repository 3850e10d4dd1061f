package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var jdkFlows = &flow.Rules{
	Plain: "int long short float double boolean Integer Long Short Float Double Boolean Int BigDecimal BigInteger Number UUID Date Instant " +
		"LocalDate LocalDateTime LocalTime ZonedDateTime OffsetDateTime Duration Locale",
	Supplied:      "Principal Locale TimeZone OutputStream Writer Context",
	Introductions: "redirect:",
	Models: []flow.Model{
		{Modules: flow.AnyModule, Names: "findFirst findAny", Does: flow.Gets, From: "@", Unless: []flow.Condition{{At: "0"}}},
		{Modules: flow.AnyModule, Names: "orElseThrow sorted distinct limit skip", Does: flow.Keeps, From: "@"},
		{Modules: flow.AnyModule, Names: "orElse", Does: flow.Keeps, From: "@", When: []flow.Condition{{At: "0", Text: "^null$"}}},
		{Modules: flow.AnyModule, Names: "collect", Does: flow.Keeps, From: "@", When: []flow.Condition{{At: "0", Text: "to(List|Set)"}}},
		{Modules: flow.AnyModule, Names: "getRemoteUser getUserPrincipal getContextPath", Does: flow.Drops},
		{Modules: "java.util", Via: "getDecoder getUrlDecoder getMimeDecoder Decoder", Names: "decode", Does: flow.Passes, From: "0", Undoes: flow.EveryHarm | flow.Escaped},
		{Modules: "java.lang", Via: "Runtime getRuntime", Names: "exec", Sink: flow.Exec, Takes: "0", Form: flow.AsCommand},
		{Modules: "java.lang", Via: "Runtime getRuntime", Names: "exec", Sink: flow.Exec, Takes: "1", Form: flow.AsWhole},
		{Modules: "java.lang", Via: ". ProcessBuilder", Names: "ProcessBuilder command", Sink: flow.Exec, Takes: "0+", Form: flow.AsCommand},
		{Modules: "java.lang", Via: "environment", Names: "put", Sink: flow.Exec, Takes: "0 1"},
		{Modules: "java.sql", Via: "PreparedStatement CallableStatement prepareStatement prepareCall", Does: flow.Drops,
			Names: "setString setObject setNString setBytes setArray setBlob setClob setBinaryStream"},
		{Modules: "java.io java.beans", Via: "ObjectInputStream ObjectInput XMLDecoder", Names: "readObject readUnshared", Sink: flow.Deserialize, Takes: "@"},
		{Modules: xmlModules, Names: "setFeature setProperty setAttribute", Does: flow.Labels, Label: flow.RefusesEntities,
			When: []flow.Condition{{At: "0", Text: `disallow-doctype|external-general|SECURE_PROCESSING|ACCESS_EXTERNAL_DTD|accessExternalDTD|SUPPORT_DTD|supportDTD|EXTERNAL_ENTITIES`}}},
		{Modules: xmlModules, Names: "parse read build createXMLStreamReader createXMLEventReader", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
			Unless: []flow.Condition{{At: "@", Label: flow.RefusesEntities}}},
		{Modules: xmlModules, Names: "createXMLStreamReader", Does: flow.Passes, From: "0"},
		{Modules: xmlModules, Names: "unmarshal", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0", Unless: []flow.Condition{{At: "0", Label: flow.RefusesEntities}}},
		{Modules: "javax.xml.xpath", Via: "XPath newXPath", Names: "compile evaluate evaluateExpression", Sink: flow.XPath, Takes: "0"},
		{Modules: "org.dom4j", Names: "selectNodes selectSingleNode createXPath", Sink: flow.XPath, Takes: "0"},
		{Modules: "javax.naming", Names: "search", Sink: flow.LDAP, Takes: "0 1"},
		{Modules: "java.io java.util.zip java.util.jar", Via: fw.Direct, Sink: flow.File, Takes: "0", Form: flow.AsText,
			Names: "FileInputStream FileOutputStream FileReader FileWriter RandomAccessFile ZipFile JarFile"},
		{Modules: "java.io", Via: "File getAbsoluteFile getCanonicalFile getParentFile toFile", Sink: flow.File, Takes: "@",
			Names: "delete renameTo createNewFile mkdir mkdirs list listFiles"},
		{Modules: "java.io", Via: "File toFile", Names: "exists", Sink: flow.File, Takes: "@", Probes: true},
		{Modules: "java.nio.file", Via: "Files", Names: "exists", Sink: flow.File, Takes: "0", Probes: true},
		{Modules: "java.nio.file", Via: "Files", Names: "copy move", Sink: flow.File, Takes: "1"},
		{Modules: "java.nio.file", Via: "Files", Names: "copy move", Sink: flow.File, Takes: "0", Unless: []flow.Condition{{At: "0", Type: "*Stream get*Stream"}}},
		{Modules: "java.nio.file", Via: "Files", Names: "list walk createFile createDirectory createDirectories newByteChannel", Sink: flow.File, Takes: "0"},
		{Modules: "java.net", Names: "openConnection openStream getContent", Sink: flow.Fetch, Takes: "@"},
		{Modules: "java.net.http", Names: "header headers POST PUT method", Does: flow.Keeps, From: "@"},

		{Modules: "java.lang", Via: "System", Names: "getenv", Does: flow.Reads, Source: flow.LocalData},
		{Modules: "java.lang", Via: "System", Names: "exit", Does: flow.Halts},
		{Modules: "java.lang java.util java.math java.time", Via: "Integer Long Short Double Float Boolean UUID LocalDate LocalDateTime Instant Enum Math",
			Names: "valueOf fromString parse nameUUIDFromBytes", Does: flow.Drops},
		{Modules: "java.lang", Via: "String", Names: "valueOf", Does: flow.Converts, From: "0"},
		{Modules: "java.lang", Via: "String", Names: "format", Does: flow.Formats, Key: "0", From: "1+", Unless: []flow.Condition{{At: "0", Text: "Locale"}}},
		{Modules: "java.lang", Via: "String", Names: "formatted", Does: flow.Formats, Key: "@", From: "0+"},
		{Modules: "java.text", Via: "MessageFormat", Names: "format", Does: flow.Formats, Key: "0", From: "1+"},
		{Modules: "java.lang", Via: "String", Names: "join", Does: flow.JoinsBy, Key: "0", From: "1", Unless: []flow.Condition{{At: "2"}}},
		{Modules: "java.lang", Via: fw.Direct, Names: "StringBuilder StringBuffer", Does: flow.Concatenates, From: "0"},
		{Modules: anyModule, Names: "append", Does: flow.Writes, From: "0", When: []flow.Condition{{At: "@", Type: "StringBuilder StringBuffer append"}}},
		{Modules: anyModule, Names: "concat", Does: flow.Concatenates},
		{Modules: anyModule, Names: "replace", Does: flow.Replaces, From: "@", Key: "0", Into: "1", Unless: []flow.Condition{{At: "2"}}},
		{Modules: anyModule, Names: "replaceAll", Does: flow.ReplacesPattern, From: "@", Key: "0", Into: "1"},
		{Modules: "java.lang", Via: "String", Names: "matches", Does: flow.MatchesWhole, From: "@", Key: "0"},
		{Modules: "java.util.regex", Names: "compile", Does: flow.Compiles, From: "0"},
		{Modules: "java.util.regex", Via: "Pattern", Names: "matches", Does: flow.MatchesWhole, Key: "0", From: "1"},
		{Modules: "java.util.regex", Names: "matcher", Does: flow.Prepares, Key: "@", From: "0"},
		{Modules: "java.util.regex", Via: "Matcher matcher", Names: "matches", Does: flow.MatchesWhole, From: "@"},
		{Modules: "java.util.regex", Via: "Matcher matcher", Names: "find", Does: flow.Finds, From: "@"},
		{Modules: "java.util", Via: fw.Direct, Names: "ArrayList LinkedList Vector", Does: flow.Collects, Unless: []flow.Condition{{At: "0"}}},
		{Modules: "java.util", Via: "Arrays List Set", Names: "asList of", Does: flow.Collects},
		{Modules: "java.util", Names: "add", Does: flow.Appends, From: "0", Unless: []flow.Condition{{At: "1"}}},
		{Modules: "java.util", Via: "Objects", Names: "equals", Does: flow.Equals, From: "0", Key: "1"},
		{Modules: "java.util", Via: "Objects Optional", Names: "requireNonNull of ofNullable", Does: flow.Keeps, From: "0"},

		{Modules: "java.io java.nio.file", Via: ". Paths Path", Names: "File get of", Does: flow.Converts, From: "0", Unless: []flow.Condition{{At: "1"}}},
		{Modules: "java.io java.nio.file", Names: "File get of resolve", Does: flow.JoinsPaths},
		{Modules: "java.io java.nio.file", Names: "getCanonicalPath getCanonicalFile normalize toRealPath", Does: flow.Converts, From: "@", Cleans: flow.Canonical},
		{Modules: "java.io java.nio.file", Names: "toPath toFile toAbsolutePath getAbsolutePath getAbsoluteFile getPath", Does: flow.Converts, From: "@"},
		{Modules: "java.io java.nio.file", Names: "getName getFileName", Does: flow.Passes, From: "@", Cleans: flow.File},
		{Modules: "java.net", Via: ". URI", Names: "URL URI create", Does: flow.Converts, From: "0", Unless: []flow.Condition{{At: "1"}}},
		{Modules: "java.net", Via: "URLEncoder", Names: "encode", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "java.net", Via: "URLDecoder", Names: "decode", Does: flow.Passes, From: "0", Undoes: flow.Encoded | flow.Canonical},
	},
}

const (
	anyModule           = flow.AnyModule
	xmlModules fw.Words = "javax.xml.parsers javax.xml.stream javax.xml.bind jakarta.xml org.xml.sax org.dom4j org.jdom org.jdom2"
)
