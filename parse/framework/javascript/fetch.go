package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var nodeFetch = &fw.Framework{
	Name:      "node-fetch",
	Languages: scripts,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "node-fetch", Via: fw.Direct, Names: "fetch node-fetch"}},
	Clients:   []fw.Client{{Modules: "node-fetch", Calls: []fw.ClientCall{fetch("fetch node-fetch default")}}},
}

var crossFetch = &fw.Framework{
	Name:      "cross-fetch",
	Languages: scripts,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "cross-fetch", Via: fw.Direct, Names: "fetch cross-fetch"}},
	Clients:   []fw.Client{{Modules: "cross-fetch", Calls: []fw.ClientCall{fetch("fetch cross-fetch default")}}},
}

var isomorphicFetch = &fw.Framework{
	Name:      "isomorphic-fetch",
	Languages: scripts,
	Clients:   []fw.Client{{Modules: "isomorphic-fetch", Calls: []fw.ClientCall{fetch("fetch isomorphic-fetch default")}}},
}

var undici = &fw.Framework{
	Name:      "undici",
	Languages: scripts,
	Sinks:     []fw.Sink{{Class: fw.Connects, Modules: "undici", Via: fw.Direct, Names: "request fetch"}},
	Clients:   []fw.Client{{Modules: "undici", Calls: []fw.ClientCall{fetch("fetch request")}}},
}
