package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var standardFlows = &flow.Rules{
	Plain:   "None NoneType int float bool complex Decimal UUID UUID4 date datetime time timedelta Literal StrictInt PositiveInt NonNegativeInt uuid slug",
	Texts:   "str EmailStr",
	Request: flow.Request{Names: "request req", Sessions: "session"},
	Globals: []flow.Global{{Modules: "sys", Names: "argv stdin", Holds: flow.LocalData}, {Modules: "os", Names: "environ", Holds: flow.LocalData}},
	Members: []flow.Model{
		{Modules: "pathlib", Names: "name", Cleans: flow.File},
		{Modules: "pathlib", On: "*", Names: "stem suffix suffixes", Cleans: flow.File},
	},
	Models: []flow.Model{
		{Modules: "pickle _pickle marshal dill jsonpickle", Via: fw.Direct, Names: "dumps encode", Does: flow.Passes, From: "0", Cleans: flow.Deserialize},
		{Modules: "subprocess", Via: fw.Direct, Names: "run call check_call check_output Popen", Sink: flow.Exec, Takes: "0 args", Form: flow.AsCommand, Unless: throughShell},
		{Modules: "subprocess", Via: fw.Direct, Names: "run call check_call check_output Popen", Sink: flow.Exec, Takes: "0 args", When: throughShell},
		{Modules: "subprocess", Via: fw.Direct, Names: "run call check_call check_output Popen", Sink: flow.Exec, Takes: "env executable", Form: flow.AsWhole},
		{Modules: "os", Via: fw.Direct, Names: "execl execle execlp execv execve execvp execvpe posix_spawn posix_spawnp", Sink: flow.Exec, Takes: "0+", Form: flow.AsCommand},
		{Modules: "os", Via: fw.Direct, Names: "spawnl spawnlp spawnv spawnve spawnvp", Sink: flow.Exec, Takes: "1+", Form: flow.AsCommand},
		{Modules: "asyncio", Names: "create_subprocess_exec", Sink: flow.Exec, Takes: "0+", Form: flow.AsCommand},
		{Modules: "sqlite3", On: "*cur *cursor c *conn *connection con db *database tx", Names: dbAPI, Sink: flow.SQL, Takes: "0 sql query operation", Form: flow.AsMarkup, Does: flow.Drops},
		{Modules: "xml", Via: "ElementTree etree", Names: "parse iterparse", Sink: flow.File, Takes: "0 source", Form: flow.AsMarkup, Does: flow.Passes},
		{Modules: "xml", Names: "fromstring XML", Does: flow.Passes},
		{Modules: "xml", Names: "setFeature", Does: flow.Labels, Label: flow.LoadsEntities, When: []flow.Condition{{At: "0", Text: "external"}, {At: "1", Text: "^(true|1)$"}}},
		{Modules: "xml", Names: "parse parseString feed", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, When: []flow.Condition{{At: "@ 1 parser", Label: flow.LoadsEntities}}},
		{Modules: "xml", Names: "parse parseString", Does: flow.Passes},
		{Modules: "xml", Names: "find findall findtext iterfind", Sink: flow.XPath, Takes: "0 path"},
		{Modules: "pickle _pickle cPickle dill", Via: "Unpickler", Names: "load", Sink: flow.Deserialize, Takes: "@"},
		{Modules: "tarfile", Names: "extract extractall", Sink: flow.File, Takes: "@ path", Unless: []flow.Condition{{At: "filter members"}}}, // it trusts the names of its members
		{Modules: "zipfile", Names: "extract", Sink: flow.File, Takes: "1 path", Does: flow.Drops},
		{Modules: "zipfile tarfile", Names: "extractall", Sink: flow.File, Takes: "0 path", Does: flow.Drops},
		{Modules: "urllib.request urllib2", Via: "build_opener OpenerDirector", Names: "open", Sink: flow.Fetch, Takes: "0 fullurl"},
		{Modules: "string", Names: "Template substitute safe_substitute", Does: flow.Passes},
		{Modules: "shelve", Names: "open", Sink: flow.File, Takes: "0"},
		{Names: "open", Sink: flow.File, Takes: "0 file"},
		{Modules: "os shutil", Via: fw.Direct, Names: "rename replace symlink link copy copy2 copyfile copytree move unpack_archive make_archive", Sink: flow.File, Takes: "0 1 src dst"},
		{Modules: "os", Via: fw.Direct, Names: "scandir walk stat removedirs truncate", Sink: flow.File, Takes: "0"},
		{Modules: "os.path", Names: "exists isfile isdir getsize", Sink: flow.File, Probes: true, Takes: "0"},
		{Modules: "gzip bz2 lzma glob", Via: fw.Direct, Names: "open glob iglob", Sink: flow.File, Takes: "0", Form: flow.AsMarkup},
		{Modules: "tarfile zipfile", Via: fw.Direct, Names: "open ZipFile", Sink: flow.File, Takes: "0", Form: flow.AsMarkup, Does: flow.Passes},
		{Modules: "pathlib", On: "*", Names: "read_text read_bytes write_text write_bytes unlink rmdir iterdir", Sink: flow.File, Takes: "@"},
		{Modules: "pathlib", On: paths, Names: "open mkdir touch chmod", Sink: flow.File, Takes: "@"},
		{Modules: "pathlib", On: paths, Names: "rename glob rglob", Sink: flow.File, Takes: "@ 0"},
		{Modules: "pathlib", On: paths, Names: "exists is_file is_dir", Sink: flow.File, Takes: "@", Probes: true},
		{Modules: "urllib.request urllib2", Names: "urlopen urlretrieve", Sink: flow.Fetch, Takes: "0 url"},
		{Modules: "urllib.request urllib2", Via: fw.Direct, Names: "Request", Does: flow.Passes, From: "0 url"},
		{Modules: "http.client", Names: "HTTPConnection HTTPSConnection", Sink: flow.Fetch, Takes: "0 host"},
		{Modules: "http.client", Names: "request", Does: flow.Drops},

		{Names: "input", Does: flow.Reads, Source: flow.LocalData},
		{Modules: "os", Names: "getenv", Does: flow.Reads, Source: flow.LocalData},
		{Modules: "argparse optparse", Names: "parse_args parse_known_args", Does: flow.Reads, Source: flow.LocalData},
		{Modules: "sys os", Names: "exit _exit", Does: flow.Halts},

		{Names: "int float bool len ord abs round hash id sum range type print", Does: flow.Drops},
		{Names: "isinstance hasattr callable", Does: flow.Inspects},
		{Modules: "uuid hashlib hmac secrets datetime time decimal ipaddress mimetypes logging zlib", Names: "UUID uuid3 uuid5 md5 sha1 sha256 sha512 blake2b new " +
			"strptime fromisoformat fromtimestamp Decimal ip_address ip_network IPv4Address guess_extension guess_type getLogger crc32", Does: flow.Drops},
		{Names: "str", Does: flow.Converts, From: "0"},
		{Names: "list tuple", Does: flow.Keeps, From: "0"},
		{Names: "dict", Does: flow.Collects, Unless: []flow.Condition{{At: "0"}}},
		{Names: "dict", Does: flow.Keeps, From: "0", Unless: []flow.Condition{{At: "1"}}},
		{Names: "enumerate", Does: flow.Numbers, From: "0"},
		{Names: "sorted reversed set frozenset", Does: flow.Reorders, From: "0"},
		{Modules: anyModule, Names: "keys", Does: flow.ListsKeys, From: "@", Unless: []flow.Condition{{At: "0"}}},
		{Modules: anyModule, Names: "items", Does: flow.ListsPairs, From: "@", Unless: []flow.Condition{{At: "0"}}},
		{Names: "getattr", Does: flow.Gets, From: "0", Key: "1", Into: "2"},
		{Names: "setattr", Does: flow.Puts, Into: "0", Key: "1", From: "2"},
		{Names: "map", Does: flow.Maps, From: "1"},
		{Modules: "typing copy", Names: "cast copy deepcopy", Does: flow.Keeps, From: "last"},
		{Modules: "json", Names: "loads load", Does: flow.Passes, From: "0"},
		{Modules: "configparser", Names: "set", Does: flow.Puts, Key: "1", From: "2"},
		{Modules: "configparser", Names: "get", Does: flow.Gets, From: "@", Key: "1", Into: "fallback"},
		{Modules: anyModule, Names: "append", Does: flow.Appends, From: "0"},
		{Modules: anyModule, Names: "update", Does: flow.Extends, From: "*"},
		{Modules: anyModule, Names: "__enter__ __aenter__", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, Names: "__getitem__ getvalue", Does: flow.Passes, From: "@"},
		{Modules: anyModule, Names: "find rfind index", Does: flow.Drops, When: []flow.Condition{{At: "0", Text: "^.{1,3}$"}}},
		{Modules: anyModule, Names: "format", Does: flow.Formats, Key: "@", From: "*"},
		{Modules: anyModule, Names: "join", Does: flow.JoinsBy, Key: "@", From: "0", When: []flow.Condition{{At: "@", Text: `^[^a-zA-Z]*$|\s`}}},
		{Modules: anyModule, Names: "replace", Does: flow.Replaces, From: "@", Key: "0", Into: "1", When: []flow.Condition{{At: "1"}}},
		{Modules: "io", Via: "StringIO", Names: "write", Does: flow.Writes, From: "0"},

		{Modules: "os.path posixpath", Names: "join", Does: flow.JoinsPaths, From: "0+"},
		{Modules: "pathlib", Via: fw.Direct, Names: "Path PurePath PosixPath", Does: flow.Converts, From: "0", Unless: []flow.Condition{{At: "1"}}},
		{Modules: "os.path posixpath", Names: "splitext", Does: flow.Passes, From: "0", Into: "1", Cleans: flow.File},
		{Modules: "os.path posixpath", Names: "split", Does: flow.Passes, From: "0", Into: "1", Cleans: flow.File},
		{Modules: "os.path posixpath", Names: "normpath", Does: flow.Passes, From: "0", Cleans: flow.File, When: flow.Rooted},
		{Modules: anyModule, Names: "first first_or_404 one one_or_none all scalar scalars fetchone fetchall fetchmany", Does: flow.Drops, Unless: []flow.Condition{{At: "0"}}},
		{Modules: anyModule, Names: "joinpath", Does: flow.JoinsPaths},
		{Modules: "os.path", Names: "realpath abspath normpath", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
		{Modules: anyModule, Names: "resolve", Does: flow.Converts, From: "@", Cleans: flow.Canonical, Unless: []flow.Condition{{At: "0"}}},
		{Modules: anyModule, Names: "is_relative_to", Does: flow.IsInside, From: "@", Key: "0"},
		{Modules: anyModule, Names: "relative_to", Does: flow.Asserts, From: "@", Cleans: flow.Confined},
		{Modules: "os.path ntpath", Names: "basename", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "html cgi xml.sax.saxutils", Names: "escape quoteattr", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "html", Names: "unescape", Does: flow.Passes, From: "0", Undoes: flow.HTML},
		{Modules: "shlex pipes", Names: "quote join", Does: flow.Passes, From: "0", Cleans: flow.Exec},
		{Modules: "urllib", Names: "quote", Does: flow.Passes, From: "0", Cleans: flow.HTML | flow.Escaped},
		{Modules: "urllib", Names: "quote_plus urlencode", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "urllib", Names: "unquote unquote_plus", Does: flow.Passes, From: "0", Undoes: flow.Encoded | flow.Canonical},
		{Modules: "urllib urlparse", Names: "urlparse urlsplit", Does: flow.Converts, From: "0"},
		{Modules: "ast", Names: "literal_eval", Does: flow.Passes, From: "0"},

		{Modules: "re regex", Via: fw.Direct, Names: "compile", Does: flow.Compiles, From: "0"},
		{Modules: "re regex", Via: fw.Direct, Names: "match", Does: flow.MatchesStart, Key: "0", From: "1"},
		{Modules: "re regex", Via: fw.Direct, Names: "fullmatch", Does: flow.MatchesWhole, Key: "0", From: "1"},
		{Modules: "re regex", Via: fw.Direct, Names: "search", Does: flow.Finds, Key: "0", From: "1"},
		{Modules: "re regex", Via: fw.Direct, Names: "sub", Does: flow.ReplacesPattern, Key: "0", Into: "1", From: "2"},
		{Modules: "re regex", Via: "compile Pattern", Names: "match", Does: flow.MatchesStart, Key: "@", From: "0"},
		{Modules: "re regex", Via: "compile Pattern", Names: "fullmatch", Does: flow.MatchesWhole, Key: "@", From: "0"},
		{Modules: "re regex", Via: "compile Pattern", Names: "search", Does: flow.Finds, Key: "@", From: "0"},
		{Modules: "re regex", Via: "compile Pattern", Names: "sub", Does: flow.ReplacesPattern, Key: "@", Into: "0", From: "1"},
		{Modules: anyModule, Names: "isdigit isdecimal isnumeric isalnum isalpha isidentifier", Does: flow.Proves, From: "@", Cleans: flow.EveryHarm},
	},
}

var fromPath = []flow.Source{flow.PathPart}

var throughShell = []flow.Condition{{At: "shell", Text: "^true$"}}

const anyModule = flow.AnyModule

// paths is how the variables that hold a path are spelled.
const paths fw.Words = "p *path *file *dir *folder dest* target"
