package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Each rule is tried on every function, so their number and size are bounded. A Memo numbers them in a byte.
const maxRules, maxPattern = 200, 1000

// tag is one [[entrypoint]]: a node or a rule, and the values that it gives.
type tag struct {
	line       int
	node       value
	file, name *regexp.Regexp
	paramType  string
	values     graph.Entrypoint
}

func (a *applier) entrypoints(text string) {
	rules := 0
	tags, p := compileAll(text, "entrypoint", []key{
		{name: "node"}, {name: "file_glob"}, {name: "param_type"}, {name: "name_regex"},
		{name: "kind", allowed: graph.EntrypointKinds}, {name: "trust", allowed: graph.UntrustedExternal.Names()},
		{name: "asset_value", allowed: graph.AssetValues}, {name: "description"},
	}, func(t table) (tag, *problem) {
		if t.values["node"].text == "" {
			if rules++; rules > maxRules {
				return tag{}, problemAt(t.line, "there are over %d rules", maxRules)
			}
		}
		return compileTag(t)
	})
	if p != nil {
		a.report(EntrypointsFile, p, "file")
	}
	tagged := map[graph.NodeID]graph.Entrypoint{}
	matches := a.memo.match(a.g, text, tags)
	for i, t := range tags {
		nodes, p := a.selectNodes(t, matches[i])
		if p != nil {
			a.report(EntrypointsFile, p, "table")
		}
		for _, n := range nodes {
			tagged[n] = t.values
		}
	}
	a.override(tagged)
}

func compileTag(t table) (tag, *problem) {
	v := t.values
	compiled := tag{line: t.line, node: v["node"], paramType: v["param_type"].text, values: graph.Entrypoint{
		Kind: cmp.Or(v["kind"].text, "user_input"), AssetValue: cmp.Or(v["asset_value"].text, "medium"),
		Trust:       graph.Trust(max(0, slices.Index(graph.UntrustedExternal.Names(), v["trust"].text))),
		Description: v["description"].text, Configured: true,
	}}
	if isRule := v["file_glob"].text+v["param_type"].text+v["name_regex"].text != ""; isRule == (compiled.node.text != "") {
		return tag{}, problemAt(t.line, "an entrypoint needs either node, or any of file_glob, param_type and name_regex")
	}
	var p *problem
	if compiled.file, p = pattern(v["file_glob"], globPattern); p == nil {
		compiled.name, p = pattern(v["name_regex"], func(text string) string { return text })
	}
	return compiled, p
}

// pattern compiles a value, and returns nil for one that is missing.
func pattern(v value, translate func(string) string) (*regexp.Regexp, *problem) {
	if v.text == "" {
		return nil, nil
	}
	if len(v.text) > maxPattern {
		return nil, problemAt(v.line, "%s is over %d bytes", v.key, maxPattern)
	}
	compiled, err := regexp.Compile(translate(v.text))
	if err != nil {
		return nil, problemAt(v.line, "%s is invalid (%.200s)", v.key, err)
	}
	return compiled, nil
}

// globPattern translates a glob that may match any whole-segment tail of a path.
func globPattern(glob string) string {
	glob = strings.TrimPrefix(strings.ReplaceAll(glob, `\`, "/"), "./")
	return "(?:^|/)" + strings.NewReplacer(
		`\*\*/`, "(?:.*/)?", `\*\*`, ".*", `\*`, "[^/]*", `\?`, "[^/]", `\[!`, "[^", `\[`, "[", `\]`, "]",
	).Replace(regexp.QuoteMeta(glob)) + "$"
}

// selectNodes takes the functions that a tag matches, if it is a rule.
func (a *applier) selectNodes(t tag, matches []graph.NodeID) ([]graph.NodeID, *problem) {
	if t.node.text == "" {
		if matches == nil {
			return nil, problemAt(t.line, "the rule matches no function outside tests")
		}
		return matches, nil
	}
	n, p := a.find(t.node)
	if p == nil && a.g.Node(n).Kind == graph.Proxy {
		p = problemAt(t.node.line, "node %.100q is not defined in the repository", t.node.text)
	}
	if p != nil {
		return nil, p
	}
	return []graph.NodeID{n}, nil
}

// fits reports whether a function is as a rule asks, but for its file.
func (t tag) fits(node *graph.Node) bool {
	return (t.name == nil || t.name.MatchString(node.Name)) && (t.paramType == "" || slices.ContainsFunc(node.Detail().Parameters, t.hasType))
}

// hasType compares a type's name, as written or without its module and the marks of a pointer or a reference.
func (t tag) hasType(p graph.Parameter) bool {
	if p.Type == nil {
		return false
	}
	written := strings.TrimPrefix(p.Type.Module+"."+p.Type.Name, ".")
	plain := strings.TrimPrefix(strings.Trim(written, `*&"' `), "mut ")
	return t.paramType == written || t.paramType == plain || t.paramType == plain[strings.LastIndexAny(plain, ".:")+1:]
}

// override gives tagged nodes their values. A detected route keeps its method and path.
func (a *applier) override(tagged map[graph.NodeID]graph.Entrypoint) {
	report := &a.Configuration
	a.Entrypoints = slices.Clone(a.Entrypoints)
	for i := range a.Entrypoints {
		e := &a.Entrypoints[i]
		if values, ok := tagged[e.Node]; ok {
			if report.EntrypointsOverridden++; values.Trust > e.Trust {
				report.Downgraded = append(report.Downgraded, a.Nodes[e.Node].ID)
			}
			e.Kind, e.Trust, e.AssetValue, e.Configured = values.Kind, values.Trust, values.AssetValue, true
			e.Description = cmp.Or(values.Description, e.Description)
		}
	}
	slices.Sort(report.Downgraded)
	report.Downgraded = slices.Compact(report.Downgraded)
	for _, n := range slices.SortedFunc(maps.Keys(tagged), a.g.Order) {
		if e := tagged[n]; a.g.EntrypointsAt(n) == nil {
			e.Node = n
			a.Entrypoints = append(a.Entrypoints, e)
			report.EntrypointsAdded++
		}
	}
}
