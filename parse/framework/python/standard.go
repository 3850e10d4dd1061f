package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var standard = &fw.Framework{
	Name:           "Python",
	Unnamed:        true,
	DecoratorsWrap: true,
	Languages:      python,
	Flows:          standardFlows,
	Transparent:    "__enter__() __aenter__()",
	Marks:          []fw.Mark{{Kind: ir.ProgramStart, Class: fw.Start, What: "__main__ block"}},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "subprocess", Via: fw.Direct, Names: "run call check_call check_output Popen getoutput getstatusoutput"},
		{Class: fw.RunsCommand, Modules: "os pty", Via: fw.Direct, Names: "system popen startfile spawn execl execle execlp execv execve execvp execvpe " +
			"spawnl spawnlp spawnv spawnve spawnvp posix_spawn posix_spawnp"},
		{Class: fw.RunsCommand, Modules: "asyncio", Names: "create_subprocess_exec create_subprocess_shell"},
		{Class: fw.RunsSQL, Modules: "sqlite3", Names: dbAPI, Text: "0 sql query operation"},
		{Class: fw.RunsCode, Names: "eval exec compile __import__"},
		{Class: fw.RunsCode, Modules: "importlib runpy", Via: fw.Direct, Names: "import_module run_path run_module"},
		{Class: fw.Deserializes, Modules: "pickle cPickle _pickle marshal shelve", Via: ". Unpickler", Names: "load loads open"},
		{Class: fw.Deserializes, Modules: "xml", Via: "ElementTree etree minidom sax", Names: "parse fromstring parseString XML"},
		{Class: fw.TouchesFile, Names: "open"},
		{Class: fw.TouchesFile, Modules: "os io codecs shutil", Via: fw.Direct, Names: "open remove unlink rename replace rmdir mkdir makedirs chmod chown symlink " +
			"listdir copy copy2 copyfile copytree move rmtree unpack_archive"},
		{Class: fw.TouchesFile, Modules: "pathlib", Names: "open read_text read_bytes write_text write_bytes unlink rename mkdir rmdir chmod"},
		{Class: fw.TouchesFile, Modules: "tarfile zipfile", Names: "extract extractall"},
		{Class: fw.Connects, Modules: "urllib.request urllib2 http.client smtplib ftplib socket", Names: "urlopen urlretrieve request SMTP SMTP_SSL FTP connect create_connection"},
	},
	Clients: []fw.Client{{Modules: "urllib.request", Calls: []fw.ClientCall{
		{Names: "urlopen Request", Via: fw.Direct, URL: "0 url", Methods: "method", Options: "1 data", Method: "GET"},
	}}},
	Reflection: fw.Reflection{
		Enums:  "*Enum Flag IntFlag",
		Takers: "register* add_* set_* create_*",
		Hooks:  standardHooks,
		Inert: "property setter getter deleter cached_property staticmethod classmethod abstractmethod overload override final wraps cache " +
			"lru_cache total_ordering contextmanager asynccontextmanager dataclass unique runtime_checkable deprecated object ABC Generic " +
			"Protocol *Error *Exception *Warning Enum IntEnum StrEnum Flag IntFlag NamedTuple TypedDict",
	},
}
