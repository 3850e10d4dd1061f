package php

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var standardFlows = &flow.Rules{
	Habits:        flow.SharesScriptVariables | flow.InjectsClasses | flow.DelimitsPatterns,
	Plain:         "int integer float double bool boolean",
	Introductions: "Location:",
	Globals: []flow.Global{
		{Names: "$_GET $_POST $_REQUEST $_COOKIE", Holds: flow.RemoteData},
		{Names: "$_SERVER", Holds: flow.TheRequest},
		{Names: "$_FILES", Holds: flow.TheUploads},
		{Names: "$_SESSION", Holds: flow.TheSession},
		{Names: "$argv $_ENV", Holds: flow.LocalData},
	},
	Request: flow.Request{Generated: "tmp_name size error", Texts: "QUERY_STRING REQUEST_URI PHP_SELF PATH_INFO PHP_AUTH_USER PHP_AUTH_PW HTTP_REFERER HTTP_USER_AGENT HTTP_COOKIE " +
		"HTTP_ORIGIN HTTP_ACCEPT_LANGUAGE HTTP_AUTHORIZATION HTTP_X_FORWARDED_FOR HTTP_X_REAL_IP HTTP_CLIENT_IP",
		Hosts: "HTTP_HOST HTTP_X_FORWARDED_HOST"},
	Models: []flow.Model{
		{Names: "serialize", Does: flow.Passes, Cleans: flow.Deserialize},
		{Names: "NumberFormatter number_format locale_accept_from_http", Does: flow.Drops},
		{Modules: flow.AnyModule, Names: "formatCurrency acceptFromHttp", Does: flow.Drops},
		{Names: "echo exit die", Sink: flow.HTML, Takes: "0+", Form: flow.AsBody},
		{Names: "printf", Sink: flow.HTML, Takes: "0+", Form: flow.AsFormat},
		{Names: "header", Sink: flow.Redirect, Takes: "0", When: []flow.Condition{{At: "0", Text: `^(?i)(location|refresh):`}}},
		{Names: "header", Does: flow.SendsData, When: []flow.Condition{{At: "0", Text: `^(?i)content-type:`}}, Unless: []flow.Condition{{At: "0", Text: "(?i)html|xml|svg"}}},
		{Names: "include include_once require require_once", Sink: flow.File, Takes: "0", Does: flow.Includes, From: "0"},
		{Names: "file_get_contents fopen", Does: flow.Reads, Source: flow.RemoteData, When: []flow.Condition{{At: "0", Text: "^php://input"}}},
		{Names: "file_get_contents fopen file readfile", Sink: flow.File | flow.Fetch, Takes: "0", Unless: []flow.Condition{{At: "0", Text: `^(https?:|php:)`}}},
		{Names: "file_get_contents fopen file readfile", Sink: flow.Fetch, Takes: "0", When: []flow.Condition{{At: "0", Text: `^https?:`}}},
		{Names: "rename copy", Sink: flow.File, Takes: "0 1"},
		{Names: "move_uploaded_file", Sink: flow.File, Takes: "1"},
		{Names: "curl_init", Sink: flow.Fetch, Takes: "0"},
		{Names: "curl_setopt", Sink: flow.Fetch, Takes: "2", When: []flow.Condition{{At: "1", Text: "CURLOPT_URL"}}},
		{Names: "curl_setopt curl_exec curl_multi_exec mail", Does: flow.Drops},
		{Names: "simplexml_load_string SimpleXMLElement", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, When: loadsEntities},
		{Names: "simplexml_load_string SimpleXMLElement", Does: flow.Passes},
		{Modules: "DOMDocument", Names: "loadXML", Sink: flow.Deserialize, Takes: "0", When: loadsEntities},
		{Modules: "DOMXPath SimpleXMLElement simplexml_load_file simplexml_load_string", Names: "query evaluate xpath", Sink: flow.XPath, Takes: "0"},
		{Names: "ldap_search ldap_list ldap_read", Sink: flow.LDAP, Takes: "1 2"},
		{Modules: "PDO mysqli SQLite3", On: "*db *pdo *conn *connection *mysqli *database dbh link", Sink: flow.SQL, Takes: "0",
			Names: "query exec prepare real_query multi_query execute_query querySingle"},
		{Modules: anyModule, Names: "bindValue bindParam bind_param execute", Does: flow.Drops},

		{Names: "filter_input filter_input_array getallheaders apache_request_headers", Does: flow.Reads, Source: flow.RemoteData, Unless: []flow.Condition{{At: "2", Text: plainFilters}}},
		{Names: "getenv getopt readline", Does: flow.Reads, Source: flow.LocalData},
		{Names: "filter_var filter_input", Does: flow.Drops, When: []flow.Condition{{At: "1 2", Text: plainFilters}}},
		{Names: "filter_var", Does: flow.Passes, From: "0", Cleans: flow.HTML, When: []flow.Condition{{At: "1", Text: "SPECIAL_CHARS|SANITIZE_STRING|SANITIZE_EMAIL"}}},
		{Names: "isset empty is_null is_array is_string is_object", Does: flow.Inspects},
		{Names: "array_key_exists key_exists", Does: flow.IsAmong, From: "0", Key: "1"},
		{Names: "intval floatval boolval abs round floor ceil count sizeof strlen mb_strlen strpos stripos md5 sha1 hash crc32 password_hash hash_hmac bin2hex " +
			"date strtotime number_format uniqid ip2long file_exists is_file is_dir filesize", Does: flow.Drops},
		{Names: "htmlspecialchars htmlentities strip_tags", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Names: "json_encode", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Names: "htmlspecialchars_decode html_entity_decode", Does: flow.Passes, From: "0", Undoes: flow.HTML},
		{Names: "mysqli_real_escape_string mysqli_escape_string pg_escape_string", Does: flow.Passes, From: "last", Cleans: flow.Escaped},
		{Names: "mysql_real_escape_string addslashes sqlite_escape_string", Does: flow.Passes, From: "0", Cleans: flow.Escaped},
		{Modules: anyModule, Names: "real_escape_string escape_string escapeString", Does: flow.Passes, From: "0", Cleans: flow.Escaped},
		{Modules: anyModule, Names: "quote pg_escape_literal pg_escape_identifier", Does: flow.Passes, From: "last", Cleans: flow.SQL},
		{Names: "stripslashes", Does: flow.Passes, From: "0", Undoes: flow.Escaped},
		{Names: "escapeshellarg escapeshellcmd", Does: flow.Passes, From: "0", Cleans: flow.Exec},
		{Names: "ldap_escape", Does: flow.Passes, From: "0", Cleans: flow.LDAP},
		{Names: "urlencode rawurlencode http_build_query", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Names: "urldecode rawurldecode", Does: flow.Passes, From: "0", Undoes: flow.Encoded | flow.Canonical},
		{Names: "basename", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Names: "pathinfo", Does: flow.Passes, From: "0", Cleans: flow.File, When: []flow.Condition{{At: "1", Text: "EXTENSION|FILENAME|BASENAME"}}},
		{Names: "realpath", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
		{Names: "trim ltrim rtrim strtolower strtoupper strval parse_url", Does: flow.Converts, From: "0"},
		{Names: "substr mb_substr ucfirst nl2br json_decode", Does: flow.Passes, From: "0"},
		{Names: "explode", Does: flow.Passes, From: "1"},
		{Names: "sprintf", Does: flow.Formats, Key: "0", From: "1+"},
		{Names: "implode join", Does: flow.JoinsBy, Key: "0", From: "1", When: []flow.Condition{{At: "1"}}},
		{Names: "str_replace str_ireplace", Does: flow.Replaces, Key: "0", Into: "1", From: "2"},
		{Names: "preg_replace", Does: flow.ReplacesPattern, Key: "0", Into: "1", From: "2"},
		{Names: "array_push", Does: flow.Appends, Into: "0", From: "1+"},
		{Names: "array_map", Does: flow.Maps, From: "1"},
		{Names: "preg_match", Does: flow.Finds, Key: "0", From: "1", Into: "2"},
		{Names: "in_array", Does: flow.IsAmong, From: "0", Key: "1"},
		{Names: "str_starts_with", Does: flow.StartsWith, From: "0", Key: "1"},
		{Names: "is_numeric is_int ctype_digit ctype_alnum ctype_alpha ctype_xdigit", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
		{Names: "array_merge array_replace", Does: flow.Merges, From: "0+"},
	},
}

const (
	anyModule    = flow.AnyModule
	plainFilters = `VALIDATE_(INT|FLOAT|BOOL|IP)|SANITIZE_NUMBER`
)

var loadsEntities = []flow.Condition{{At: "1+", Text: "NOENT|DTDLOAD|^…$"}}
