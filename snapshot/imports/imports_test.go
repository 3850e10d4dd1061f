package imports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
)

// target has, in src/a.py, a class on lines 3-12 with methods on 4-6 and 8-12.
func target() Target {
	var d graph.Data
	add := func(id, file string, kind graph.NodeKind, first, last uint32) {
		_, member, _ := strings.Cut(id, ":")
		d.Nodes = append(d.Nodes, &graph.Node{
			ID: id, Name: member[strings.LastIndexByte(member, '.')+1:], File: file, Kind: kind, Span: graph.Span{Line: first, EndLine: last},
		})
	}
	for _, file := range []string{"a.py", "my app/b%20.py", "one/lib/util.py", "two/lib/util.py", "web/views/c.py", "src/a.py"} {
		add(strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", "."), file, graph.Module, 1, 12)
		d.Files = append(d.Files, graph.SourceFile{Path: file})
	}
	add("src.a:C", "src/a.py", graph.Class, 3, 12)
	add("src.a:C.f", "src/a.py", graph.Method, 4, 6)
	add("src.a:C.g", "src/a.py", graph.Method, 8, 12)
	d.Skipped = []graph.Omission{{Path: "node_modules/", Reason: "dependency folder"}}
	return Target{graph.New(d), "/home/me/repo", func(string) int { return 14 }, func(string) []byte { return nil }}
}

// outcome spells the nodes that have notes, or else why there are none.
func outcome(f *Findings, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, note := range f.Notes {
		parts = append(parts, note.Anchor.ID)
	}
	for _, u := range f.Unmatched {
		parts = append(parts, u.Reason)
	}
	return strings.Join(parts, " ")
}

func TestSARIFLocations(t *testing.T) {
	const log = `{"runs":[{"artifacts":[{"location":{"uri":"a.py","uriBaseId":"SRC"}}],
		"originalUriBaseIds":{"ROOT":{"uri":"file:///ci/repo/"},"SRC":{"uri":"src/","uriBaseId":"ROOT"},"LOOP":{"uri":"x/","uriBaseId":"LOOP"},"BARE":{}},
		"results":[{"locations":[{"physicalLocation":{"artifactLocation":{%s},"region":{%s}}}]}]}]}`
	for _, c := range [][3]string{
		{`"uri":"src/a.py"`, `"startLine":5`, "src.a:C.f"},
		{`"uri":"src/a.py"`, `"startLine":7`, "src.a:C"},
		{`"uri":"src/a.py"`, `"startLine":2,"endLine":8`, "src.a:C.f src.a:C.g"},
		{`"uri":"src/a.py"`, ``, "src.a"},
		{`"uri":"src/a.py"`, `"startLine":14`, "src.a"},
		{`"uri":"src/a.py"`, `"startLine":15`, "the line is past the end of the file, so the report may be of other code"},
		{`"uri":"src/a.py"`, `"startLine":-1`, "its line is before the start of the file"},
		{`"uri":".\\src\\a.py"`, ``, "src.a"},
		{`"uri":"file:///home/me/repo/a.py"`, ``, "a"},
		{`"uri":"file:///home/me/repo/gone/a.py"`, ``, notInGraph},
		{`"uri":"gone/a.py"`, ``, notInGraph},
		{`"uri":"views/c.py"`, ``, "the path does not start at the root, though web/views/c.py ends like it; run the tool on the root folder"},
		{`"uri":"/ci/work/src/a.py"`, ``, "src.a"},
		{`"uri":"file:///D:/a/repo/src/a.py"`, ``, "src.a"},
		{`"uri":"C:\\repo\\src\\a.py"`, ``, "src.a"},
		{`"uri":"/app/views/c.py"`, ``, "web.views.c"},
		{`"uri":"/usr/lib/python/c.py"`, ``, notInGraph},
		{`"uri":"/app/lib/util.py"`, ``, "several files end like the path, such as one/lib/util.py and two/lib/util.py"},
		{`"uri":"/ci/node_modules/x/a.py"`, ``, "the scan skipped the file: dependency folder"},
		{`"uri":"file:///ci/my%20app/b%2520.py"`, ``, "my app.b%20"},
		{`"uri":"https://example.com/a.py"`, ``, "it is not a local file"},
		{`"uri":"../repo/a.py"`, ``, "the path leads out of the repository"},
		{`"index":0`, ``, "src.a"},
		{`"index":7`, ``, "it names no file"},
		{`"uri":"a.py","uriBaseId":"%SRCROOT%"`, ``, "a"},
		{`"uri":"a.py","uriBaseId":"BARE"`, ``, "a"},
		{`"uri":"../a.py","uriBaseId":"SRC"`, ``, "the path climbs above its base"},
		{`"uri":"a.py","uriBaseId":"LOOP"`, ``, "its bases form a loop, or too long a chain"},
	} {
		if got := outcome(SARIF(fmt.Appendf(nil, log, c[0], c[1]), target())); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTexts(t *testing.T) {
	const at = `"locations":[{"physicalLocation":{"artifactLocation":{"uri":"a.py"}},"path":"src/a.py","startLine":3,"endLine":3}]`
	const rules = `{"tool":{"driver":{"name":"T","rules":[{"id":"R1","defaultConfiguration":{"level":"note"},"messageStrings":{"m":{"text":"bad {0}"}}}]}},`
	for _, c := range []struct {
		read       func([]byte, Target) (*Findings, error)
		file, want string
	}{
		{SARIF, `{"runs":[{"results":[{"message":{"text":"x"},` + at + `}]}]}`, "a finding [WARNING] unknown: x (unknown) sarif:unknown [sarif:unknown sarif:warning] false"},
		{SARIF, `{"runs":[` + rules + `"results":[{"ruleIndex":0,"message":{"id":"m","arguments":["y"]},"suppressions":[{}],` + at + `}]}]}`,
			"a finding [NOTE] R1: bad y (T) sarif:T [sarif:T sarif:note] true"},
		{WeAudit, `{"treeEntries":[{` + at + `}]}`, "src.a:C.f finding [UNSET] untitled [unknown] weaudit:unknown [weaudit:findings weaudit:unset] false"},
		{WeAudit, `{"clientRemote":"https://host/org/shop","resolvedEntries":[{"entryType":1,"label":"L","details":{"severity":"Low","description":"one\r\ntwo"},` + at + `}]}`,
			"src.a:C.f audit_note [LOW] L - one [shop] (resolved) weaudit:shop [weaudit:low weaudit:notes] true"},
	} {
		f, err := c.read([]byte(c.file), target())
		if err != nil || len(f.Notes) != 1 {
			t.Fatalf("%s: %v", c.file, outcome(f, err))
		}
		if n := f.Notes[0]; fmt.Sprintf("%s %s %s %s %v %v", n.Anchor.ID, n.Kind, n.Description, n.Source, f.Subgraphs, n.Resolved) != c.want {
			t.Errorf("got %+v, %v\nwant %s", n, f.Subgraphs, c.want)
		}
	}
}

func readBinary(content []byte, t Target) (*Findings, error) {
	_, err := Binary(content, "dir/app.json", t)
	return &Findings{}, err
}

func TestBrokenFilesNameThePlace(t *testing.T) {
	for _, c := range []struct {
		read       func([]byte, Target) (*Findings, error)
		file, want string
	}{
		{SARIF, "{\n \"runs\": [,]}", "line 2, column 11: invalid JSON"},
		{SARIF, "", "line 1, column 1: invalid JSON"},
		{SARIF, "{\"runs\": [{\n\"results\": 3}]}", "line 2, column 12: Runs.Results cannot be a JSON number"},
		{SARIF, `[]`, "not an object"},
		{SARIF, `{"treeEntries":[]}`, "not SARIF"},
		{SARIF, `{"version":"1.0.0","runs":[]}`, "only SARIF 2.1"},
		{WeAudit, `{"runs":[]}`, "not a weAudit file"},
		{WeAudit, `{"treeEntries":[{},{"entryType":5}]}`, "treeEntries[1]: entryType is 5"},
		{readBinary, `{"functions":[{"name":"f"},{"symbol":"f"}]}`, "functions[1]: \"f\" is a duplicate name"},
		{readBinary, `{"functions":[{"name":"f","id":1},{"name":"g","id":1}]}`, "functions[1]: \"1\" is a duplicate id"},
		{readBinary, `{"functions":[{}]}`, "functions[0] has no symbol"},
	} {
		if got := outcome(c.read([]byte(c.file), target())); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.file, got, c.want)
		}
	}
}

func TestBinary(t *testing.T) {
	g := target().Graph
	a, err := Binary([]byte(`{"functions":[
		{"name":"one","id":7,"source":{"node_id":"src.a:C.g","symbol":"f"}},
		{"name":"two","source":{"symbol":"C::f"}},
		{"rva":"0x1A0","source":{"path":"/build/src/a.py","line":9}},
		{"symbol":"f","address":2781},
		{"name":"unknown"}],
	"calls":[{"source":7,"target":416},{"source":{"name":"two"},"target":"add","confidence":"maybe"},{"source":"nobody","target":"one"}]}`), "dir/app.json", target())
	if err != nil {
		t.Fatal(err)
	}
	x := g.Extend()
	got := fmt.Sprintln(x.AddArtifact(a))
	for _, e := range x.Added.Edges {
		got += fmt.Sprintln(x.Nodes[e.From].ID, e.Kind, x.Nodes[e.To].ID, e.Confidence)
	}
	const want = `{5 2 1 4}
src.a:C.g corresponds_to bin.app:one inferred
src.a:C.f corresponds_to bin.app:two inferred
src.a:C.g corresponds_to bin.app:sub_1a0 inferred
src.a:C.f corresponds_to bin.app:f inferred
bin.app:one calls bin.app:sub_1a0 certain
bin.app:two calls proxy.external:add uncertain
`
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
