package javascript

import (
	"cmp"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

var remix = &fw.Framework{
	Name:      "Remix",
	Languages: scripts,
	Flows:     remixFlows,
	Exports: []fw.Export{
		{Names: "loader", Under: "app/routes", Method: "GET", Route: dottedRoute},
		{Names: "action", Under: "app/routes", Method: "POST", Route: dottedRoute},
	},
}

// dottedRoute is the path of a file with dots for slashes: `users.$id_.edit`. Segments that
// start with an underscore are layouts, and brackets escape.
func dottedRoute(_, stem string) (method, route string) {
	const escapedDot = "\x00"
	stem = strings.NewReplacer("[.]", escapedDot, "[", "", "]", "", "+/", ".", "/", ".").Replace(strings.TrimSuffix(stem, "/route"))
	for segment := range strings.SplitSeq(stem, ".") {
		switch segment = strings.TrimSuffix(segment, "_"); {
		case segment == "$":
			route += "/*"
		case segment != "" && segment != "index" && segment[0] != '_':
			route += "/" + strings.Replace(segment, "$", ":", 1)
		}
	}
	return "", cmp.Or(strings.ReplaceAll(route, escapedDot, "."), "/")
}
