// Package common holds what is alike in the libraries of all languages.
package common

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// All lists it. It comes after the other frameworks, whose models so hold first.
var All = []*fw.Framework{{
	Name:      "common names",
	Unnamed:   true,
	Languages: "c cpp c_sharp go java javascript kotlin php python ruby rust swift typescript",
	Flows: &flow.Rules{
		Builders:   "add* append* put* set* push* insert* write* with* concat* unshift prepend* extend* merge* offer enqueue",
		Lookups:    "get*byid find*byid load*byid fetch*byid get*_by_id find*_by_id",
		Counters:   "i j idx index",
		Keys:       "id pk ID Id *_id *ID *Id *_at *At *_on *_date *_count",
		PlainFiles: "*.txt *.txt.* *.text.* *.csv *.csv.* *.json.* *.pdf.*",
		Hosts:      "host hostname netloc origin authority Host Hostname Authority getHost getAuthority host_str",
		Shells: "sh bash zsh dash ksh ash fish cmd cmd.exe powershell* pwsh* python* node* deno bun perl ruby php lua osascript " +
			"ssh su sudo doas env xargs eval exec nohup nice timeout time watch awk gawk sed docker kubectl",
		Harmless: "echo printf true false sleep date id whoami hostname uname pwd basename dirname ls cat head tail wc stat du df file which " +
			"grep touch mkdir md5sum sha1sum sha256sum ping nslookup host",
		Models: []flow.Model{
			{Names: ir.Unescaped, Sink: flow.HTML, Takes: "0", Form: flow.AsWhole},
			{Modules: anyModule, Names: "query execute exec run get all each one many none raw prepare executeQuery executeUpdate fetch fetchall fetchone select",
				When: []flow.Condition{{At: "0", Text: statement}}, Sink: flow.SQL, Takes: "0"},

			{Modules: anyModule, Does: flow.Inspects, Names: "isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty isNullOrBlank isNullOrWhiteSpace hasText hasLength " +
				"isPresent isArray hasNext hasMoreElements hasOwnProperty nil? empty? blank? present? is_empty is_some is_none is_ok is_err"},
			{Modules: anyModule, Does: flow.Drops, Names: "len length size count hashCode getClass getType indexOf lastIndexOf compareTo exists " +
				"parseInt parseLong parseFloat parseDouble parseBoolean toInt toLong toDouble toFloat toBoolean toIntOrNull toLongOrNull intValue longValue " +
				"to_i to_f to_d toInt32 toInt64 toFixed getTime toISOString isoformat strftime " +
				"md5 md5Hex sha1 sha1Hex sha256 sha256Hex sha512 digest hexdigest hashSync " +
				"debug info warn warning error trace critical exception"},
			{Modules: anyModule, Does: flow.Passes, Cleans: flow.HTML | flow.Escaped | flow.Eval | flow.TemplateSource | flow.LDAP,
				Names: "base64_encode b64encode urlsafe_b64encode btoa encodeToString encodeBase64 encodeBase64String toBase64String encode64 strict_encode64"},
			{Modules: anyModule, Does: flow.Passes, Undoes: flow.EveryHarm | flow.Escaped | flow.Canonical | flow.Dotless,
				Names: "base64_decode b64decode urlsafe_b64decode atob decodeString decodeBase64 fromBase64String decode64 strict_decode64"},
			{Modules: anyModule, Names: "isDigit isLetter isLetterOrDigit isAlphabetic ctype_alnum ctype_alpha ctype_digit", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm,
				When: []flow.Condition{{At: "0"}}},
			{Modules: anyModule, Names: "slugify parameterize", Does: flow.Drops},
			{Modules: anyModule, Does: flow.Converts, From: "@", Names: "toString to_s to_str to_string to_owned as_str toLowerCase toUpperCase toLower toUpper toLowerInvariant " +
				"lower upper casefold lowercase uppercase downcase upcase to_lowercase trim strip trimStart trimEnd chomp intern"},
			{Modules: anyModule, Does: flow.Passes, From: "@", Names: "substring substr split rsplit splitlines partition rpartition lstrip rstrip removeprefix removesuffix " +
				"encode decode getBytes toCharArray", Unless: []flow.Condition{{At: "0", Text: "^$"}}},
			{Modules: anyModule, Does: flow.Keeps, From: "@", Names: "clone copy dup unwrap expect to_h to_a toList toArray stream asSequence iter as_ref"},
			{Modules: anyModule, Names: "charAt", Does: flow.Gets, From: "@", Key: "0"},
			{Modules: anyModule, Names: "get getOrDefault getValue fetch dig", Does: flow.Gets, From: "@", Key: "0", Into: "1"},
			{Modules: anyModule, Names: "put putIfAbsent set setdefault", Does: flow.Puts, From: "1", Key: "0", When: []flow.Condition{{At: "1"}}, Unless: []flow.Condition{{At: "2"}}},
			{Modules: anyModule, Names: "push push_back emplace_back", Does: flow.Appends, From: "0+"},
			{Modules: anyModule, Names: "addAll addRange putAll extend", Does: flow.Extends, From: "0", Unless: []flow.Condition{{At: "1"}}},
			{Modules: anyModule, Names: "remove removeAt pop", Does: flow.Removes, Key: "0"},
			{Modules: anyModule, Names: "shift poll removeFirst removeLast sort reverse", Does: flow.Removes},
			{Modules: anyModule, Names: "map flatMap flat_map mapNotNull", Does: flow.Maps, From: "@"},

			{Modules: anyModule, Names: "equals equalsIgnoreCase contentEquals eql?", Does: flow.Equals, From: "@", Key: "0", Unless: []flow.Condition{{At: "1"}}},
			{Modules: anyModule, Names: "contains containsKey includes include? key? has has_key? contains_key", Does: flow.IsAmong, From: "0", Key: "@"},
			{Modules: anyModule, Names: "startsWith starts_with start_with? hasPrefix", Does: flow.StartsWith, From: "@", Key: "0"},
		},
	},
}}

const anyModule = flow.AnyModule

// statement fits the start of a text that is SQL.
const statement = `(?is)^[\s(]*(select\s.*\sfrom\s|select\s.*\x00$|insert\s+(or\s+\w+\s+)?into\s|update\s.+\sset\s|delete\s+from\s|(create|drop|alter)\s+table\s)`
