package surface

import (
	"cmp"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// below returns the folder, among some, that holds a file, and the file's path within it.
func below(folders words, file string) (folder, rest string, ok bool) {
	for folder := range strings.FieldsSeq(string(folders)) {
		if _, rest, ok := strings.Cut("/"+file, "/"+folder+"/"); ok {
			return folder, rest, true
		}
	}
	return "", file, folders == ""
}

// readExport lists an exported value under the first rule that fits its file.
func (d *detector) readExport(o *ir.Observation) {
	name, file := strings.TrimPrefix(o.Name, ir.ExportPrefix), d.Nodes[o.Node].File
	for _, rule := range languageOf(o.Language).index.exports[name] {
		folder, stem, ok := below(rule.under, strings.TrimSuffix(file, path.Ext(file)))
		if !ok || rule.what == "" && rule.route == nil || rule.stems != "" && !rule.stems.matches(path.Base(stem)) {
			continue
		}
		e := graph.Entrypoint{Framework: rule.framework, Description: rule.framework + " " + rule.what}
		if rule.route != nil {
			e.Method, e.Path = rule.route(folder, stem)
			if rule.method == named {
				e.Method = methodIn(name)
			}
			e.Method = cmp.Or(e.Method, strings.TrimPrefix(rule.method, named), anyMethod)
			e.Description = rule.framework + " route " + e.Method + " " + e.Path
		}
		if d.listExported(rule, e, o) {
			return
		}
	}
}

func (d *detector) listExported(rule *export, e graph.Entrypoint, o *ir.Observation) (listed bool) {
	for _, t := range thingsOf(cmp.Or(rule.member, "0").find(o.Args)) {
		if t.Kind != ir.FunctionThing {
			continue
		}
		e.Node, listed = graph.NodeID(t.Node), true
		d.add(byUse, rule.class, e)
		for _, wrapper := range t.Wrappers {
			d.refer(e.Node, graph.NodeID(wrapper))
		}
	}
	if !listed && rule.route != nil && rule.member == "" && !rule.onlyFunctions {
		e.Node, e.Description, listed = graph.NodeID(o.Node), e.Description+" (handler not resolved)", true
		d.add(standIn, rule.class, e)
	}
	return listed
}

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
	if suffix := strings.ToUpper(strings.TrimPrefix(path.Ext(stem), ".")); httpMethods.has(suffix) {
		method, stem = suffix, strings.TrimSuffix(stem, path.Ext(stem))
	}
	if path.Base(folder) == "api" {
		stem = "api/" + stem
	}
	return method, cmp.Or(strings.TrimSuffix("/"+stem, "/index"), "/")
}

// dottedRoute is the path of a file with dots for slashes: `users.$id_.edit`. Segments that
// start with an underscore are layouts, and brackets escape.
func dottedRoute(_, stem string) (method, route string) {
	stem = strings.NewReplacer("[.]", ir.Hole, "[", "", "]", "", "+/", ".", "/", ".").Replace(strings.TrimSuffix(stem, "/route"))
	for segment := range strings.SplitSeq(stem, ".") {
		switch segment = strings.TrimSuffix(segment, "_"); {
		case segment == "$":
			route += "/*"
		case segment != "" && segment != "index" && segment[0] != '_':
			route += "/" + strings.Replace(segment, "$", ":", 1)
		}
	}
	return "", cmp.Or(strings.ReplaceAll(route, ir.Hole, "."), "/")
}
