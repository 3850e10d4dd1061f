package framework

import "github.com/trailmark-mcp/trailmark/parse/framework/word"

// Words is a list, written with spaces between its items.
type Words = word.List

// The HTTP methods, as frameworks spell them.
const (
	UpperVerbs Words = "GET POST PUT PATCH DELETE HEAD OPTIONS TRACE CONNECT"
	TitleVerbs Words = "Get Post Put Patch Delete Head Options Trace Connect"
	LowerVerbs Words = "get post put patch delete head options trace"
)

// These are patterns for the names, in lower case, of variables that may hold an API's Presumed router.
const (
	// SurelyRouters need no more than a path and something to hand it to.
	SurelyRouters Words = "*app application *router *blueprint bp *_bp fastify hono"
	// LikelyRouters may be clients too, so what they are given must be a handler.
	LikelyRouters Words = "*server *api routes route r group instance express web"
	NeverRouters  Words = "*cache* *client* *store* *mock* *axios* *http *redis* *agent request* db"
)

// These are the names that tell a handler's first parameters from those of another callback.
const (
	RequestNames  Words = "req request _req _request $req $request"
	ContextNames  Words = "ctx c context"
	ResponseNames Words = "res response resp reply rep h _res _response _reply $res $response"
	OutcomeNames  Words = "err error e $err $error res response data result value"
)

// Direct, in a Via, stands for the module itself: `os.system` is direct, and `os.path.join` is not.
const Direct Words = "."

// Method is the HTTP methods of a call whose arguments do not give them: some of
// UpperVerbs, Named or Chained. None means any.
type Method Words

// The methods that stand for where to look.
const (
	Named   Method = "named"   // the name holds it: `app.get(…)`, `@PostMapping`
	Chained Method = "chained" // for a client, the call before does: `client.get().uri(…)`
)

// Slot says where among the arguments of a call something is. It lists places, of which
// the first that is filled counts. A place is steps joined by dots, each within the list
// or record that the one before found:
//
//	2      the argument at that position
//	1+     all from that position on
//	last   the last one, or its last item if it is a list
//	name   the one given by that name
//	*      all, named or not
//
// So "0 rule" finds the path in both `route("/a")` and `route(rule="/a")`, and "0.url" in
// `route({url: "/a"})`.
type Slot string
