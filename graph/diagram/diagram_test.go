package diagram_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// builder makes a graph from ids such as app.web:Server.serve, whose file is app/web.py.
type builder struct {
	graph.Data
	ids map[string]graph.NodeID
}

func (b *builder) node(id string) graph.NodeID {
	if n, ok := b.ids[id]; ok {
		return n
	}
	module, member, _ := strings.Cut(id, ":")
	n := &graph.Node{ID: id, Name: member[strings.LastIndex(member, ".")+1:], File: strings.ReplaceAll(module, ".", "/") + ".py", Complexity: 1}
	owner := module
	switch class, _, isMethod := strings.Cut(member, "."); {
	case strings.HasPrefix(id, "proxy."):
		n.Kind, n.File = graph.Proxy, ""
	case member == "":
		n.Kind = graph.Module
	case isMethod:
		n.Kind, owner = graph.Method, module+":"+class
	case member[0] < 'a':
		n.Kind = graph.Class
	}
	if strings.HasPrefix(id, "test") {
		n.Flags = graph.Test
	}
	if b.ids == nil {
		b.ids = map[string]graph.NodeID{}
	}
	b.ids[id], b.Nodes = graph.NodeID(len(b.Nodes)), append(b.Nodes, n)
	if n.Kind != graph.Proxy && n.Kind != graph.Module {
		b.edge(graph.Contains, owner, id)
	}
	return b.ids[id]
}

func (b *builder) edge(kind graph.EdgeKind, from, to string) *graph.Edge {
	e := graph.Edge{From: b.node(from), To: b.node(to), Kind: kind}
	e.Site.Line = uint32(len(b.Edges) + 1)
	b.Edges = append(b.Edges, e)
	return &b.Edges[len(b.Edges)-1]
}

func (b *builder) call(from, to string) *graph.Edge { return b.edge(graph.Calls, from, to) }

func shop() *notes.Overlay {
	b := new(builder)
	b.call("web:main", "web:order")
	b.call("web:order", "db:Store.save").Dynamic = true
	b.call("web:order", "web:check").Site.Line = 1 // first in the source, though not in the graph
	b.call("web:order", "mail:send").Confidence = graph.Inferred
	b.call("web:order", "mail:guess").Confidence = graph.Uncertain
	b.call("web:order", "proxy.unresolved:guess")
	b.call("web:order", "proxy.external:len")
	b.call("web:check", "proxy.external:len")
	b.call("web:check", "web:check")
	b.call("mail:send", "proxy.external:os.system")
	b.call("mail:send", "mail:quote")
	b.call("mail:quote", "mail:far")
	b.call("mail:far", "mail:left").Site.Line = 99
	b.call("mail:far", "mail:right").Site.Line = 99
	b.call("mail:cron", "mail:send")
	b.call("tests:check_order", "web:order")
	b.edge(graph.Dispatches, "db:Store.save", "db:Disk.save")
	b.edge(graph.Implements, "db:Disk", "db:Store")
	b.edge(graph.Inherits, "db:Fast", "db:Disk")
	b.edge(graph.Inherits, "tests:Fake", "db:Store")
	b.node("db:Lone.idle")
	b.edge(graph.Imports, "web", "db")
	b.edge(graph.Imports, "web", "mail")
	b.edge(graph.Imports, "mail", "proxy.external:os")
	b.Nodes[b.node("web:order")].Complexity, b.Nodes[b.node("web:check")].Complexity, b.Nodes[b.node("mail:send")].Complexity = 45, 10, 9
	b.Entrypoints = []graph.Entrypoint{{Node: b.node("web:order"), Method: "POST", Path: "/orders"}}
	b.Sinks = []graph.Sink{{Node: b.node("mail:send"), Class: "exec", Callee: "os.system"}}
	g := graph.New(b.Data)
	fixed := notes.NewFinder(g).NewNote(b.node("mail:quote"), notes.Annotation{Kind: notes.Finding}, 0)
	fixed.Resolved = true
	return notes.NewOverlay(g, []notes.Note{notes.NewFinder(g).NewNote(b.node("web:check"), notes.Annotation{Kind: notes.Finding}, 0), fixed})
}

type option func(*diagram.Request)

func build(t testing.TB, g *notes.Overlay, kind diagram.Type, focus string, options ...option) diagram.View {
	t.Helper()
	r := diagram.Request{Type: kind, Direction: "TB", Depth: 2, Threshold: 10, MaxNodes: 40, Filter: analysis.Filter{MinConfidence: graph.Inferred, SkipTests: true}}
	if focus != "" {
		r.Focus = &g.Graph().WithID(focus)[0]
	}
	for _, apply := range options {
		apply(&r)
	}
	v, err := diagram.Build(g, r)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func boxes(most int) option { return func(r *diagram.Request) { r.MaxNodes = most } }

// arrows spells a view's edges; those of a sequence stay in order.
func arrows(v diagram.View) string {
	var all []string
	for _, e := range v.Edges {
		line := [...]string{">", "~>", "?>"}[e.Confidence]
		all = append(all, strings.TrimSpace(fmt.Sprint(v.Nodes[e.From].Label, line, v.Nodes[e.To].Label, " ", e.Label)))
	}
	if v.Type != diagram.Sequence {
		slices.Sort(all)
	}
	return strings.Join(all, "; ")
}

func TestWhatEachTypeShows(t *testing.T) {
	g := shop()
	subgraph := func(name string) option {
		s, err := g.Subgraph(name)
		if err != nil {
			t.Fatal(err)
		}
		return func(r *diagram.Request) { r.Subgraph = &s }
	}
	oneHop := func(r *diagram.Request) { r.Depth = 1 }
	everything := func(r *diagram.Request) { r.Filter = analysis.Filter{MinConfidence: graph.Uncertain} }
	for _, c := range []struct {
		kind    diagram.Type
		focus   string
		options []option
		want    string
	}{
		{diagram.CallGraph, "web:order", nil,
			"Store.save>Disk.save dispatch; check>check; main>order; order>Store.save; order>check; order>len; order~>send; send>os.system; send>quote"},
		{diagram.CallGraph, "web:order", []option{oneHop, everything},
			"Store.save>Disk.save dispatch; check>check; check_order>order; main>order; order>Store.save; order>check; order>len; order?>guess uncertain; order~>send"},
		{diagram.CallGraph, "db:Disk.save", []option{oneHop}, "order>Disk.save dispatch"},
		{diagram.CallGraph, "", []option{subgraph("tainted")},
			"Store.save>Disk.save dispatch; check>check; far>left; far>right; order>Store.save; order>check; order~>send; quote>far; send>quote"},
		{diagram.ClassHierarchy, "", nil, "Disk>Store; Fast>Disk"},
		{diagram.ClassHierarchy, "db:Store.save", []option{oneHop}, "Disk>Store"},
		{diagram.ModuleDeps, "", nil, "web.py>db.py 1; web.py>mail.py 1"},
		{diagram.ModuleDeps, "mail:send", nil, "mail.py>os 1; web.py>mail.py 1"},
		{diagram.Complexity, "", nil, "check>check; order>check"},
		{diagram.DataFlow, "", nil, "order~>send"},
		{diagram.DataFlow, "mail:far", nil, "order~>send; quote>far; send>quote"},
		{diagram.DataFlow, "mail:cron", nil, ""},
		{diagram.Sequence, "mail:far", nil, "caller>mail.py far; mail.py>mail.py left – one of 2; mail.py>mail.py right – one of 2"},
		{diagram.Sequence, "web:order", nil, "caller>web.py order – POST /orders; web.py>web.py check – 1 finding; web.py>web.py check – 1 finding; " +
			"web.py>Store save – or an override; web.py~>mail.py send; mail.py>libraries os.system – exec; " +
			"mail.py>mail.py quote; web.py>libraries len"},
	} {
		if got := arrows(build(t, g, c.kind, c.focus, c.options...)); got != c.want {
			t.Errorf("%s of %q:\n got %s\nwant %s", c.kind, c.focus, got, c.want)
		}
	}
}

func TestWhatStandsOut(t *testing.T) {
	g := shop()
	looks := func(v diagram.View) (all []string) {
		for _, n := range v.Nodes {
			all = append(all, n.Style().Name+": "+strings.Join(n.Lines(), "|"))
		}
		return all
	}
	for _, c := range []struct {
		view diagram.View
		want []string
	}{
		{build(t, g, diagram.CallGraph, "web:order"), []string{
			"entrypointFocus: order|POST /orders", "sink: send|sink (exec)", "sink: os.system", "finding: check|1 finding", "plain: quote", "external: len"}},
		{build(t, g, diagram.CallGraph, "web:main"), []string{"focus: main"}},
		{build(t, g, diagram.Complexity, ""), []string{"severe: order|complexity 45|POST /orders", "moderate: check|complexity 10|1 finding"}},
		{build(t, g, diagram.Containment, ""), []string{"plain: Lone|————|idle()", "plain: Fast"}},
	} {
		for _, want := range c.want {
			if got := looks(c.view); !slices.Contains(got, want) {
				t.Errorf("%s lacks %q: %q", c.view.Title, want, got)
			}
		}
	}
}

func TestPicturesAdmitWhatTheyLack(t *testing.T) {
	g := shop()
	for want, v := range map[string]diagram.View{
		"1 caller in tests":   build(t, g, diagram.CallGraph, "web:order"),
		"1 unresolved call":   build(t, g, diagram.CallGraph, "web:order"),
		"No path was found":   build(t, g, diagram.DataFlow, "mail:cron"),
		"Left out for room":   build(t, g, diagram.Sequence, "web:order", boxes(3)),
		"No function is that": build(t, g, diagram.Complexity, "", func(r *diagram.Request) { r.Threshold = 99 }),
		"No type here":        build(t, g, diagram.ClassHierarchy, "db:Lone"),
	} {
		if !strings.Contains(v.Mermaid(), want) || !strings.Contains(v.DOT(), want) {
			t.Errorf("no %q in\n%s%s", want, v.Mermaid(), v.DOT())
		}
	}
}

func TestArrowsShowConfidence(t *testing.T) {
	text := build(t, shop(), diagram.CallGraph, "web:order", func(r *diagram.Request) { r.Filter.MinConfidence = graph.Uncertain }).Mermaid()
	for _, want := range []string{"flowchart TB\n", `subgraph g0["web.py"]`, "n0 --> n", "n0 -.-> n", `n0 -..->|"uncertain"| n`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestFolding(t *testing.T) {
	b := new(builder)
	for i := range 60 {
		b.call(fmt.Sprintf("pkg%d.m%d:f%d", i%3, i%6, i), "core:hub")
		b.edge(graph.Imports, fmt.Sprintf("pkg%d.sub%d.m%d", i%3, i%6, i), "core")
	}
	b.Sinks = []graph.Sink{{Node: b.node("pkg2.m5:f59"), Class: "sql"}}
	g := graph.New(b.Data)

	v := build(t, notes.NewOverlay(g, nil), diagram.CallGraph, "core:hub", boxes(20), func(r *diagram.Request) { r.Direction = "LR" })
	if text := v.Mermaid(); len(v.Nodes) != 20 || len(v.Edges) != 19 || !strings.Contains(text, "47 of 61 nodes are folded") || !strings.Contains(text, `"f59<br>sink (sql)<br>pkg2/m5.py"`) {
		t.Errorf("got\n%s", text)
	}
	for _, n := range v.Nodes {
		if n.Folded > 0 && n.Place == "" {
			t.Errorf("%v is not folded into its module", n)
		}
	}
	if v := build(t, notes.NewOverlay(g, nil), diagram.CallGraph, "core:hub"); len(v.Spacers) == 0 {
		t.Error("all callers stand in one row")
	}

	for most, want := range map[int]string{10: "pkg0/sub3/>./", 5: "pkg0/>./"} {
		if got := arrows(build(t, notes.NewOverlay(g, nil), diagram.ModuleDeps, "", boxes(most))); !strings.Contains(got, want) {
			t.Errorf("in %d boxes got %s, want %s", most, got, want)
		}
	}
}

func TestWhatAnApplicationRunsComesFirst(t *testing.T) {
	b := new(builder)
	for i := range 10 {
		own, copied := b.call("web:handle", fmt.Sprint("web:own", i)).To, b.node(fmt.Sprint("lib:copied", i))
		b.Nodes[own].Complexity, b.Nodes[copied].Complexity = 10, 90
	}
	b.Entrypoints = []graph.Entrypoint{{Node: b.node("web:handle"), Method: "GET", Path: "/"}}
	b.Nodes[b.node("jobs:unresolved")].Complexity = 50
	b.edge(graph.Imports, "web", "jobs")
	g := notes.NewOverlay(graph.New(b.Data), nil)
	if v := build(t, g, diagram.Complexity, ""); len(v.Nodes) != 11 || v.Nodes[0].Label != "unresolved" || strings.Contains(v.Mermaid(), "copied") || !strings.Contains(v.Notes[0], "10 functions") {
		t.Errorf("got\n%s", v.Mermaid())
	}
	if v := build(t, g, diagram.Complexity, "", boxes(50)); len(v.Nodes) != 21 {
		t.Errorf("in 50 boxes there are %d", len(v.Nodes))
	}
}

func TestScriptsLeaveTheMainPathsToRoutes(t *testing.T) {
	b := new(builder)
	for i := range 20 {
		handler := b.call(fmt.Sprintf("web%d:handle", i), fmt.Sprint("db:query", i)).From
		b.Entrypoints = append(b.Entrypoints, graph.Entrypoint{Node: handler, Method: "GET", Path: fmt.Sprint("/", i)})
	}
	for i := range 5 {
		e := *b.call(fmt.Sprintf("script%d:main", i), fmt.Sprint("boot:start", i))
		b.Nodes[e.To].Complexity, b.Entrypoints = 90, append(b.Entrypoints, graph.Entrypoint{Node: e.From})
	}
	if got := arrows(build(t, notes.NewOverlay(graph.New(b.Data), nil), diagram.CallGraph, "")); strings.Count(got, "main>") != 1 || strings.Count(got, "handle>") != 4 {
		t.Errorf("got %s", got)
	}
}

func TestBadRequests(t *testing.T) {
	for want, r := range map[string]diagram.Request{
		"one of call-graph": {Type: "pie", Direction: "TB", MaxNodes: 1},
		"one of TB":         {Type: diagram.CallGraph, Direction: "TB\nclick", MaxNodes: 1},
		"1 to 200":          {Type: diagram.CallGraph, Direction: "TB", MaxNodes: 201},
		"needs a focus":     {Type: diagram.Sequence, Direction: "TB", MaxNodes: 1},
	} {
		if _, err := diagram.Build(shop(), r); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
