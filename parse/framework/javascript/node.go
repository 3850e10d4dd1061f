package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// fileCalls are the functions of the fs module that take a path.
const fileCalls fw.Words = "readFile readFileSync writeFile writeFileSync appendFile appendFileSync createReadStream createWriteStream open openSync unlink " +
	"unlinkSync rm rmSync rmdir rmdirSync rename renameSync mkdir mkdirSync readdir readdirSync copyFile copyFileSync cp symlink chmod"

// emitters are the classes of emitter. A module's default export is its class.
const emitters fw.Words = "EventEmitter EventEmitter2 events eventemitter2 eventemitter3"

var node = &fw.Framework{
	Name:        "Node",
	Languages:   scripts,
	Flows:       nodeFlows,
	Transparent: "promises",
	APIs: []fw.API{{Modules: "http https http2", Rules: []fw.Rule{
		{Names: "createServer createSecureServer", Via: fw.Direct, Role: fw.Serves, What: "HTTP handler", Target: "last"},
	}}},
	Wirings: []fw.Wiring{{
		Via: fw.Event, Channel: "EventEmitter", Modules: "events eventemitter2 eventemitter3", Makers: emitters, Types: emitters,
		Offers: []fw.End{{Names: "on once addListener prependListener prependOnceListener", On: fw.InCall, Key: fw.Key{Object: fw.Receiver, Text: "0"}, Target: "1"}},
		Asks:   []fw.End{{Names: "emit emitAsync", On: fw.InCall, Key: fw.Key{Object: fw.Receiver, Text: "0"}}},
	}},
	Reflection: fw.Reflection{Hooks: streamHooks},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "child_process", Via: fw.Direct, Names: "exec execSync execFile execFileSync spawn spawnSync fork"},
		{Class: fw.RunsCode, Modules: "vm", Names: "runInContext runInNewContext runInThisContext compileFunction Script run"},
		{Class: fw.Deserializes, Modules: "v8", Via: fw.Direct, Names: "deserialize"},
		{Class: fw.TouchesFile, Modules: "fs", Via: fw.Direct, Names: fileCalls},
		{Class: fw.Connects, Modules: "http https net tls", Via: fw.Direct, Names: "request get connect createConnection"},
	},
}
