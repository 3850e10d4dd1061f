package surface

import (
	"cmp"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// below returns the folder, among some, that holds a file, and the file's path within it.
func below(folders framework.Words, file string) (folder, rest string, ok bool) {
	for folder := range strings.FieldsSeq(string(folders)) {
		if _, rest, ok := strings.Cut("/"+file, "/"+folder+"/"); ok {
			return folder, rest, true
		}
	}
	return "", file, folders == ""
}

// readExport lists an exported value under the first rule that fits its file.
//
//	export const GET = cached(list) // in app/users/route.ts: GET /users is list
func (d *detector) readExport(o *observe.Observation) {
	name, file := o.Name, d.Nodes[o.Node].File
	for _, rule := range rulebookOf(o.Language).exports[name] {
		folder, stem, ok := below(rule.Under, strings.TrimSuffix(file, path.Ext(file)))
		if !ok || rule.What == "" && rule.Route == nil || rule.Stems != "" && !rule.Stems.Matches(path.Base(stem)) {
			continue
		}
		e := graph.Entrypoint{Framework: rule.framework, Description: describe(rule.framework, rule.What)}
		if rule.Route != nil {
			e.Method, e.Path = rule.Route(folder, stem)
			if rule.Method == framework.Named {
				e.Method = methodIn(name)
			} else {
				e.Method = cmp.Or(e.Method, string(rule.Method))
			}
			e.Method = cmp.Or(e.Method, anyMethod)
			e.Description = describeRoute(e)
		}
		if d.listExported(rule, e, o) {
			return
		}
	}
}

func (d *detector) listExported(rule export, e graph.Entrypoint, o *observe.Observation) (listed bool) {
	for _, t := range thingsOf(find(cmp.Or(rule.Member, "0"), o.Args)) {
		if t.Kind != observe.FunctionThing {
			continue
		}
		e.Node, listed = t.Node, true
		d.add(byUse, rule.Class, e, ours(t.Wrappers, spot{})...)
	}
	if !listed && rule.Route != nil && rule.Member == "" && !rule.OnlyFunctions {
		e.Node, e.Description, listed = o.Node, e.Description+unresolvedHandler, true
		d.add(standIn, rule.Class, e)
	}
	return listed
}
