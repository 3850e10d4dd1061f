package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var fsExtraFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "fs-extra", Via: fw.Direct, Sink: flow.File, Takes: "0",
		Names: "readJson readJSON readJsonSync writeJson writeJSON writeJsonSync outputJson outputFileSync removeSync ensureDir ensureDirSync ensureFile " +
			"emptyDir emptyDirSync mkdirp mkdirs"},
}}

var fileToolFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "rimraf mkdirp", Via: ". rimraf mkdirp", Names: "rimraf rimrafSync mkdirp mkdirpSync sync", Sink: flow.File, Takes: "0"},
	{Modules: "sharp", Names: "toFile", Sink: flow.File, Takes: "0"},
}}

var uploadFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "formidable multiparty", Names: "parse", Does: flow.Reads, Sources: []flow.Source{flow.RemoteText, flow.TheUploads}},
	{Modules: anyModule, Names: "mv", Sink: flow.File, Takes: "0", When: onObject}, // of express-fileupload
}}
