package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trailmark-mcp/trailmark/graph"
)

func sample() graph.Data {
	takes := func(name string) func() graph.Detail {
		return func() graph.Detail {
			return graph.Detail{Parameters: []graph.Parameter{{Type: &graph.Type{Name: name}}}}
		}
	}
	return graph.Data{
		Nodes: append(make([]*graph.Node, 0, 9),
			&graph.Node{ID: "src.api.v1.a:route", Name: "route", File: "src/api/v1/a.go", Describe: takes("*http.Request")},
			&graph.Node{ID: "src.myapi.b:handle_job", Name: "handle_job", File: "src/myapi/b.go", Describe: takes("RequestLog")},
			&graph.Node{ID: "c:handle_job", Name: "handle_job", File: "c.go"},
			&graph.Node{ID: "c_test:handle_fake", Name: "handle_fake", File: "c_test.go", Flags: graph.Test},
		),
		Entrypoints: []graph.Entrypoint{{Kind: "api", AssetValue: "high", Method: "GET", Path: "/"}},
	}
}

// applied spells the entrypoints and edges that a file gives, then its problems.
func applied(t *testing.T, name, text string) string {
	before := sample()
	d := Read(fstest.MapFS{name: {Data: []byte(text)}}, nil).Apply(graph.New(before), new(Memo)).Data()
	if !reflect.DeepEqual(before.Entrypoints, sample().Entrypoints) || before.Nodes[:5][4] != nil {
		t.Errorf("%s changed the graph that it was given", text)
	}
	var parts []string
	for _, e := range d.Entrypoints {
		if e.Configured {
			parts = append(parts, fmt.Sprint(d.Nodes[e.Node].ID, " ", e.Label(), " ", e.Trust, " ", e.AssetValue))
		}
	}
	for i, e := range d.Edges {
		parts = append(parts, fmt.Sprint(d.Nodes[e.From].ID, " ", e.Kind, " ", d.Nodes[e.To].ID, " ", e.Confidence, d.Declared[i]))
	}
	return strings.ReplaceAll(strings.Join(append(parts, d.Configuration.Problems...), " & "), name, "")
}

func TestEntrypoints(t *testing.T) {
	const table, route = "[[entrypoint]]\n", "src.api.v1.a:route GET / untrusted_external medium"
	for _, c := range [][2]string{
		{table + `node = "myapi.b:handle_job"`, "src.myapi.b:handle_job user_input untrusted_external medium"},
		{"\xef\xbb\xbf[[entrypoint]]\r\nnode = 'route'\r\n", route},
		{`entrypoint = [{node = "route"}]`, route},
		{table + `file_glob = "api/**/*.go"`, route},
		{table + `file_glob = "api/*.go"`, ":1: the rule matches no function outside tests; the table was ignored"},
		{table + `param_type = "Request"`, route},
		{table + `param_type = "http.Request"`, route},
		{table + "name_regex = 'dle_'\nfile_glob = 'c*.go'\nkind = 'third_party'", "c:handle_job third_party untrusted_external medium"},
		{table + "node = 'route'\nasset_value = 'low'\n" + table + "name_regex = '^r'\ntrust = 'trusted_internal'", "src.api.v1.a:route GET / trusted_internal medium"},
		{table + "\nnode = 'gone'\n" + table + "node = 'route'", route + ` & :3: node "gone" matches no node (search_nodes gives ids); the table was ignored`},
		{table + "node = 'handle_job'", `:2: node "handle_job" matches 2 nodes (src.myapi.b:handle_job, c:handle_job); the table was ignored`},
	} {
		if got := applied(t, EntrypointsFile, c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestLinks(t *testing.T) {
	const link = "[[link]]\nsource = 'route'\n"
	for _, c := range [][2]string{
		{link + "target = 'c:handle_job'\nconfidence = 'certain'\ndescription = ' by RPC'", "src.api.v1.a:route calls c:handle_job inferred by RPC"},
		{link + "target = 'pay.Charge'\ntarget_external = true\nkind = 'references'\nconfidence = 'uncertain'", "src.api.v1.a:route references proxy.external:pay.Charge uncertain"},
		{link + "target = 'pay.Charge'", `:3: target "pay.Charge" matches no node (search_nodes gives ids); the table was ignored`},
		{link, ":1: a link needs a source and a target; the file was ignored"},
	} {
		if got := applied(t, LinksFile, c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestBrokenFileChangesNothing(t *testing.T) {
	const good = "[[entrypoint]]\nnode = 'route'\n\n[[entrypoint]]\n"
	for _, c := range [][2]string{
		{good + "node = route", ":5: invalid TOML"},
		{good + "node = 'a'\nnode = 'b'", ":6: invalid TOML"},
		{good + "nod = 'a'", `:5: unknown key "nod" (use node,`},
		{good + "node = 'a'\ntrust = 'full'", `:6: trust cannot be "full" (use untrusted_external,`},
		{good + "nod = 'a'\nnod = 'b'", `:5: unknown key "nod"`}, // before the library's slow search for repeats
		{good + "node = 3", ":5: node must be a string"},
		{good + "name_regex = '('", ":5: name_regex is invalid"},
		{good + "node = 'a'\nname_regex = 'a'", ":4: an entrypoint needs either node"},
		{good + "node = 'a'\n[[entrypoints]]", `:6: "entrypoints" is not expected here`},
		{good + strings.Repeat("#", maxSize), ":1: it cannot be read (it is over 1 MiB)"},
	} {
		if got := applied(t, EntrypointsFile, c[0]); !strings.HasPrefix(got, c[1]) || !strings.HasSuffix(got, "the file was ignored") {
			t.Errorf("%.80s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestRulesAreTriedOnlyOnNewNodes(t *testing.T) {
	var memo Memo
	d, described := sample(), 0
	describe := d.Nodes[0].Describe
	d.Nodes[0].Describe = func() graph.Detail { described++; return describe() }
	step := func(rules, want string, wantDescribed int) {
		t.Helper()
		var tagged []string
		for _, e := range (Files{EntrypointsFile: rules}).Apply(graph.New(d), &memo).Data().Entrypoints {
			if e.Configured {
				tagged = append(tagged, d.Nodes[e.Node].Name+" "+e.AssetValue)
			}
		}
		if got := strings.Join(tagged, ", "); got != want || described != wantDescribed {
			t.Errorf("got %q after %d looks at the parameters; want %q and %d", got, described, want, wantDescribed)
		}
	}
	const rules = "[[entrypoint]]\nnode = 'route'\n[[entrypoint]]\nparam_type = 'Request'\nasset_value = 'low'\n[[entrypoint]]\nname_regex = '^new'\n"
	step(rules, "route low", 1)
	d.Nodes = append(slices.Clone(d.Nodes), &graph.Node{ID: "c:new2", Name: "new2", File: "c.go"})
	d.Nodes[2] = &graph.Node{ID: "c:new1", Name: "new1", File: "c.go"}
	step(rules, "route low, new1 medium, new2 medium", 1)
	d.Nodes = sample().Nodes
	step(rules, "route low", 1)
	step(strings.Replace(rules, "'Request'", "'RequestLog'", 1), "route medium, handle_job low", 1)
}
