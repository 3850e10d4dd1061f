package javascript

import (
	"cmp"
	"path"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// folderRoute is the path of a file that stands for its folder, without (groups) and @slots.
func folderRoute(_, stem string) (method, route string) {
	for segment := range strings.SplitSeq(path.Dir(stem), "/") {
		if segment != "." && segment[0] != '@' && (segment[0] != '(' || !strings.HasSuffix(segment, ")")) {
			route += "/" + segment
		}
	}
	return "", cmp.Or(route, "/")
}

// fileRoute is the path of a file that is named for its last segment, and perhaps for its
// method: `api/users/[id].get`. A folder named api is part of the path.
func fileRoute(folder, stem string) (method, route string) {
	if suffix := strings.ToUpper(strings.TrimPrefix(path.Ext(stem), ".")); fw.UpperVerbs.Has(suffix) {
		method, stem = suffix, strings.TrimSuffix(stem, path.Ext(stem))
	}
	if path.Base(folder) == "api" {
		stem = "api/" + stem
	}
	return method, cmp.Or(strings.TrimSuffix("/"+stem, "/index"), "/")
}
