package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var expressFlows = &flow.Rules{
	Supplied: "res response reply next done callback cb context Response NextFunction FastifyReply ServerResponse",
	Request: flow.Request{
		Types:   "Request FastifyRequest IncomingMessage NextApiRequest NextRequest Context",
		Names:   "req request ctx",
		Members: "body query payload json formData on pipe param valid parseBody",
		Texts:   "params headers cookies get header url originalUrl hostname text searchParams nextUrl querystring",
		Uploads: "file files", Generated: "path filename destination tempFilePath filepath newFilename size",
		Paths:    "path",
		Within:   "request req raw",
		Sessions: "session",
	},
	Models: []flow.Model{
		{Modules: "express http", On: "res response resp", Names: "send write end", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, Does: flow.Drops,
			Unless: []flow.Condition{{At: "0", Text: `(^|\n)(data|event):`}}}, // an event of a stream
		{Modules: "express http", On: responses, Names: "writeHead set header", Sink: flow.Redirect, Takes: "last.Location last.location",
			When: []flow.Condition{{At: "last.Location last.location"}}},
		{Modules: "express", On: responses, Names: "render", Sink: flow.File, Takes: "0", Form: flow.AsMarkup},
		{Modules: "express", On: responses, Names: "attachment", Does: flow.SendsData},
		{Modules: "express", On: "res response resp ctx c", Names: "redirect location", Sink: flow.Redirect, Takes: "last"},
		{Modules: "express", On: responses, Names: "sendFile sendfile download", Sink: flow.File, Takes: "0", Unless: []flow.Condition{{At: "1.root 2.root"}}},
		{Modules: "express http", On: responses, Names: "setHeader set header", Sink: flow.Redirect, Takes: "1", When: []flow.Condition{{At: "0", Text: "^(?i)location$"}}},
		{Modules: "express http", On: responses, Names: "setHeader set header", Does: flow.SendsData, When: []flow.Condition{{At: "0", Text: "^(?i)content-type$"}, {At: "1", Text: flow.NotHTML}}},
		{Modules: "express http", On: responses, Names: "type contentType writeHead set", Does: flow.SendsData, When: []flow.Condition{{At: "0 last.Content-Type last.content-type", Text: flow.NotHTML}}},
		{Modules: "express http", On: responses, Names: "json jsonp status render cookie setHeader set header sendFile download", Does: flow.Drops},
	},
}

// responses is how the variables that hold a response are spelled.
const responses fw.Words = "res response resp reply"
